package corpus

import (
	"strings"
	"testing"
)

func TestRecordWithoutAnEndIsHeldToItsCommand(t *testing.T) {
	for command, complete := range map[string]bool{
		"check a.ll": true, "run --count 10": true, "run --count=11": false, "run --time 5s": true,
		"run --time 5s --time=6s": false, "run --count 11 --time 5s": true, "run --time 5s -- --count 11": true,
	} {
		r := Run{Command: strings.Fields("memfuzz " + command), Seconds: 5.1, Counts: []Count{{Tally: Tally{Programs: 10}}}}
		if reasons := r.Incomplete(); (len(reasons) == 0) != complete {
			t.Errorf("%s: %q", command, reasons)
		}
	}
}

func TestMissingShards(t *testing.T) {
	shard := func(index, count int, flags string) *Run {
		command := strings.Fields("memfuzz run " + flags)
		return &Run{Command: command, Shard: Shard{index, count}, Counts: []Count{{Tally: Tally{Programs: 10}}}}
	}
	for want, runs := range map[string][]*Run{
		"":                                 {shard(0, 2, "--llc a --time 1s"), shard(1, 2, "--llc b --time 2s")},
		"shards 0/4, 2/4, 3/4 are missing": {shard(1, 4, ""), shard(1, 4, "")},
		"shard 1/2 is missing (--target arm)": {
			shard(0, 2, "--target arm"), shard(0, 2, "--target mips"), shard(1, 2, "--target=mips"),
		},
		"the shards hold only 20 of 30 programs (--count 30)": {shard(0, 2, "--count 30"), shard(1, 2, "--count 30")},
	} {
		if got := strings.Join((&Results{Runs: runs}).MissingShards(), "; "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
