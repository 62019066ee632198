package ir_test

import (
	"strings"
	"testing"

	"github.com/memfuzz/memfuzz/ir"
)

const readable = "define void @readable() { ret void }\n"

func TestLaterConstructCostsOneFunction(t *testing.T) {
	for text, word := range map[string]string{
		inFunc("%v = load b8, ptr %p"):                                   "b8",
		inFunc("store <2 x b32> zeroinitializer, ptr %p"):                "b32",
		inFunc("%v = load f8e5m2, ptr %p"):                               "f8e5m2",
		inFunc("%v = bitextract i8, i32 %x, i32 0"):                      "bitextract",
		inFunc("%v = add saturating i32 %x, 1"):                          "saturating",
		inFunc("%v = atomicrmw rotate ptr %p, i32 1 monotonic"):          "rotate",
		inFunc("%v = load atomic i32, ptr %p consume, align 4"):          "consume",
		inFunc("store i32 anything, ptr %p"):                             "anything",
		"define f8e5m2 @f() { unreachable }\n":                           "f8e5m2",
		"%t = type { f8e5m2 }\n" + inFunc("%v = alloca %t"):              "f8e5m2",
		"@g = global f8e5m2 0\n" + inFunc("store i8 0, ptr @g, align 1"): "@g",
	} {
		file := parse(t, readable+text)
		if len(file.Cases) != 1 || len(file.Skipped) != 1 || !strings.Contains(file.Skipped[0].Detail, word) {
			t.Errorf("got %d cases and the skips %v from\n%s", len(file.Cases), file.Skipped, text)
		}
	}
}

func TestMistakesStillStopTheFile(t *testing.T) {
	for _, text := range []string{
		inFunc("stoer i32 %x, ptr %p"), // and nothing else to check
		readable + inFunc("store i32 %x ptr %p"),
		readable + inFunc("store i32 %y, ptr %p"),
	} {
		if _, err := ir.Parse("bad", []byte(text)); err == nil {
			t.Errorf("accepted:\n%s", text)
		}
	}
}
