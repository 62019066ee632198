package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// usage is what a process and its descendants have taken.
type usage struct {
	cpu      time.Duration
	resident int64
	busy     bool // one of them is running, or waits for a CPU or the disk
}

// usageOf counts nothing for a process that has ended.
func usageOf(pid int) usage {
	// Positions in /proc/PID/stat after the command's name, and the unit of its times.
	const state, firstTime, lastTime, residentPages, clockTick = 0, 11, 14, 21, 10 * time.Millisecond
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= residentPages {
		return usage{}
	}
	number := func(text string) int64 {
		n, _ := strconv.ParseInt(text, 10, 64)
		return n
	}
	u := usage{
		resident: number(fields[residentPages]) * int64(os.Getpagesize()),
		busy:     fields[state] == "R" || fields[state] == "D",
	}
	for _, ticks := range fields[firstTime : lastTime+1] {
		u.cpu += time.Duration(number(ticks)) * clockTick
	}
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	for child := range strings.FieldsSeq(string(children)) {
		more := usageOf(int(number(child)))
		u = usage{u.cpu + more.cpu, u.resident + more.resident, u.busy || more.busy}
	}
	return u
}
