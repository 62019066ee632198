package campaign

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/memfuzz/memfuzz/corpus"
	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/fuzzbytes"
	"github.com/memfuzz/memfuzz/ir"
)

// LoadParents reads programs to mutate: the .ll files in dirs, the files there that go test -fuzz
// saved, which become programs for config, and optionally the known bugs. What it cannot use, it notices.
func LoadParents(dirs []string, withKnown bool, config gen.Config, notice func(string)) (parents []ir.Case, err error) {
	if withKnown {
		known, err := corpus.EmbeddedKnown()
		if err != nil {
			return nil, err
		}
		for _, bug := range known {
			parents = append(parents, bug.Cases...)
		}
	}
	for _, dir := range dirs {
		had := len(parents)
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if extension := filepath.Ext(path); err != nil || entry.IsDir() || extension != ".ll" && extension != "" {
				return err
			}
			content, err := os.ReadFile(path)
			parents = append(parents, parentsIn(path, content, config, notice)...)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("--mutate: %w", err)
		}
		if len(parents) == had {
			return nil, fmt.Errorf("--mutate: %s holds no function that can be mutated", dir)
		}
	}
	return parents, nil
}

func parentsIn(path string, content []byte, config gen.Config, notice func(string)) []ir.Case {
	if c, ok := fuzzbytes.FromCorpusFile(gen.Cases(config), content); ok {
		return []ir.Case{c}
	}
	if filepath.Ext(path) != ".ll" {
		return nil
	}
	file, err := Parse(path, content, func(fault error) { notice("not mutated: " + fault.Error()) })
	if err != nil {
		notice("not mutated: " + err.Error())
		return nil
	}
	if n := len(file.Skipped); n > 0 {
		notice(fmt.Sprintf("%s: %d of its functions are not mutated; memfuzz check says why", path, n))
	}
	return file.Cases
}
