package corpus

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/memfuzz/memfuzz/internal/cmdline"
)

// A job is what the shards of one divided run have in common.
type job struct {
	shards int
	// flags are those that choose the programs. Paths, which differ between machines, are not among them.
	flags string
}

func jobOf(r *Run) job {
	var words []string
	if r.IsCampaign() {
		for _, flag := range []string{"--seed", "--count", "--target", "--only", "--passes"} {
			values, _ := cmdline.Cut(r.Command, flag)
			slices.Sort(values)
			if values = slices.Compact(values); len(values) > 0 { // a resumed run may repeat a flag
				words = append(words, flag, strings.Join(values, ","))
			}
		}
		if _, llcFlags := cmdline.Split(r.Command); len(llcFlags) > 0 {
			words = append(append(words, "--"), llcFlags...)
		}
	}
	return job{r.Shard.Count, strings.Join(words, " ")}
}

// MissingShards has a sentence for each divided run of which r holds only a part.
func (r *Results) MissingShards() (sentences []string) {
	jobs := map[job][]*Run{}
	for _, run := range r.Runs {
		if run.Shard.Count > 1 {
			jobs[jobOf(run)] = append(jobs[jobOf(run)], run)
		}
	}
	for j, runs := range jobs {
		sentence := j.whatIsMissing(runs)
		if sentence != "" && j.flags != "" {
			sentence += " (" + j.flags + ")"
		}
		if sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	slices.Sort(sentences)
	return sentences
}

func (j job) whatIsMissing(runs []*Run) string {
	programs := map[int]int{} // by shard
	for _, run := range runs {
		programs[run.Shard.Index] = max(programs[run.Shard.Index], run.Total().Programs)
	}
	const mostNamed = 16
	var missing []string
	for index := 0; index < j.shards && len(missing) < mostNamed; index++ {
		if _, present := programs[index]; !present {
			missing = append(missing, fmt.Sprintf("%d/%d", index, j.shards))
		}
	}
	if more := j.shards - len(programs) - len(missing); more > 0 {
		missing = append(missing, "and "+strconv.Itoa(more)+" more")
	}
	total := 0
	for _, n := range programs {
		total += n
	}
	switch first := runs[0]; {
	case len(missing) == 1:
		return "shard " + missing[0] + " is missing"
	case len(missing) > 1:
		return "shards " + strings.Join(missing, ", ") + " are missing"
	case first.End == "" && first.IsCampaign() && first.timeLimit() == 0 && total < first.count():
		return fmt.Sprintf("the shards hold only %d of %d programs", total, first.count())
	}
	return ""
}

// RecordMissingShards is for a folder that should hold whole runs, as after a merge. If shards are
// missing it leaves a record that says so, from which the reports know; if not, it removes that record.
//
// Not for users: it is exported for memfuzz's own packages.
func (s *Store) RecordMissingShards() error {
	const id = "missing shards"
	results, err := Load(s.dir)
	if err != nil {
		return err
	}
	missing := results.MissingShards()
	if len(missing) == 0 {
		return s.RemoveRun(id)
	}
	return s.SaveRun(&Run{ID: id, Title: "merge of the shards", End: ShardsMissing, Notices: missing})
}
