// Package tools lists the programs that can be tested.
package tools

import (
	"fmt"

	"github.com/memfuzz/memfuzz/internal/subject"
	"github.com/memfuzz/memfuzz/internal/subject/llc"
	"github.com/memfuzz/memfuzz/internal/subject/opt"
)

var all = []subject.Tool{llc.Tool, opt.Tool}

// Named returns the tool that a RUN line or a finding names.
func Named(name string) (subject.Tool, error) {
	for _, tool := range all {
		if tool.Name == name {
			return tool, nil
		}
	}
	return subject.Tool{}, fmt.Errorf("%q is no tool that memfuzz can test", name)
}
