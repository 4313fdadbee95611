//go:build !js

package tighten

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/slotlab/slotlab/server/testenv"
)

func TestSegmentsAreJoined(t *testing.T) {
	before, after := []byte("\x00asm\x01\x00\x00\x00\x05\x03\x01\x00\x01"), []byte("\x00\x02\x01x")
	apart := []byte("\x0b\x0e\x02" + "\x00\x41\x05\x0b\x02bc" + "\x00\x41\x01\x0b\x01a")
	joined := []byte("\x0b\x0d\x01" + "\x00\x41\x00\x0b\x07\x00a\x00\x00\x00bc")
	got, err := Module(slices.Concat(before, apart, after))
	if want := slices.Concat(before, joined, after); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	passive := []byte("\x0b\x06\x01\x01\x03abc")
	if _, err := Module(slices.Concat(before, passive)); err == nil {
		t.Error("a passive segment was joined")
	}
}

func TestAJumpForwardsBecomesABranch(t *testing.T) {
	head, condition := []byte{1, 1, i32, globalGet, spGlobal, localSet, spLocal}, []byte{localGet, spLocal}
	returns := func(n byte) []byte { return []byte{i32Const, n, ret} }
	linked := func(first []byte) []byte {
		return slices.Concat(head, []byte{loop, noResult, block, noResult, block, noResult, block, noResult, localGet, pcLocal, brTable, 2, 0, 1, 2, end},
			first, []byte{ifThen, noResult, i32Const, 2, localSet, pcLocal, br, 3, end, end}, returns(7), []byte{end}, returns(9), []byte{end, unreachable, end})
	}
	based := []byte{2, 1, i32, 1, i64, i64Const, 0x80, 0x80, 0x80, 0x80, 1, localSet, baseLocal}
	want := slices.Concat(based, head[3:], []byte{block, noResult, block, noResult, end}, condition, []byte{brIf, 0}, returns(7), []byte{end}, returns(9), []byte{unreachable, end})
	if got := parse(linked(condition)).assemble(0); !bytes.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
	if vector := []byte{0xfd, 0x53}; parse(linked(vector)) != nil {
		t.Error("a function with an unknown instruction would be rewritten")
	}
}

func TestAProgramDoesTheSame(t *testing.T) {
	linked := testenv.BuildWasm(t, "./testdata/acrobat", "build")
	tightened, err := Module(linked)
	if err != nil {
		t.Fatal(err)
	}
	want, wantTrace, _ := strings.Cut(testenv.RunWasm(t, linked), "panic: the end")
	got, trace, _ := strings.Cut(testenv.RunWasm(t, tightened), "panic: the end")
	if got != want || !strings.HasSuffix(got, " 5 -1 3 true\n111 2 364 9232\n") {
		t.Errorf("got %q, want %q", got, want)
	}
	if !strings.Contains(wantTrace, "main.go:") || strings.Contains(trace, "main.go:") || !strings.Contains(trace, "goroutine 1") {
		t.Errorf("the traceback is %s\nand was %s", trace, wantTrace)
	}
}
