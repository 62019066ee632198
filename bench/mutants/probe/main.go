// Command probe checks generated programs on the built-in backend until one fails. The mutants
// benchmark builds it once for each planted fault. It prints one line: how many programs it
// checked, then the rule and the pass that failed, if any did.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/memfuzz/memfuzz/gen"
	"github.com/memfuzz/memfuzz/internal/backend"
	"github.com/memfuzz/memfuzz/ir"
	"github.com/memfuzz/memfuzz/oracle"
	"github.com/memfuzz/memfuzz/target"
)

// hangAfter is thousands of times what a program takes.
const hangAfter = 20 * time.Second

func main() {
	seed := flag.Uint64("seed", 1, "the generators' seed")
	count := flag.Uint64("count", 0, "how many programs to check at most")
	flag.Parse()

	var subjects []*backend.Subject // what fuzz.BuiltIn returns, without the imports that would slow each build
	for _, t := range target.BuiltIn() {
		subjects = append(subjects, backend.BuiltIn(t))
	}
	for index := range *count {
		subject := subjects[index/gen.BlockSize%uint64(len(subjects))]
		cfg := gen.Config{Target: subject.Target()}
		c := gen.WideProgram(cfg, gen.WideMixOf(cfg, *seed, index), *seed, index)
		watchdog := time.AfterFunc(hangAfter, func() {
			fmt.Println(index+1, oracle.CompilerHang)
			os.Exit(0)
		})
		verdicts, err := subject.Check(context.Background(), []ir.Case{c})
		watchdog.Stop()
		if err != nil {
			log.Fatal(err)
		}
		if failure := verdicts[0].Failure; failure != nil {
			fmt.Println(index+1, failure.Rule, failure.Pass)
			return
		}
	}
	fmt.Println(*count)
}
