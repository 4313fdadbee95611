// Package utils holds the shell's small programs: the parts of coreutils, grep, sed and awk that
// tutorials use. An option that one of them lacks gets a line that lists those it has.
package utils

import (
	"bufio"
	"fmt"
	"io"
	"time"

	"github.com/slotlab/slotlab/core/proc"
	"github.com/slotlab/slotlab/core/vfs"
)

const (
	// Null is the file that is always empty.
	Null = "/dev/null"
	// MaxHeldBytes bounds a line, and the input of a program that must hold all of it, such as sort.
	MaxHeldBytes = 32 << 20

	// Reading or writing a block takes a little virtual time, so that bulk work lets others run.
	blockBytes = 32 << 10
	blockCost  = 20 * time.Microsecond

	followInterval = 100 * time.Millisecond
	// lineOverhead is what holding a line costs beyond its bytes.
	lineOverhead = 16
)

// utility is a program with the getopt letters that it takes. With none, it reads its own arguments.
type utility struct {
	name    string
	options string
	main    func(*run)
}

var utilities = []utility{
	{":", "", func(*run) {}},
	{"true", "", func(*run) {}},
	{"false", "", func(r *run) { r.status = 1 }},
	{"echo", "", echo},
	{"printf", "", printf},
	{"seq", "", seq},
	{"yes", "", yes},
	{"sleep", "", sleep},
	{"date", "", date},
	{"help", "", help},
	{"clear", "", func(r *run) { r.print(ClearScreen) }},
	{"pwd", "", func(r *run) { r.println(r.Dir) }},
	{"cat", "n", cat},
	{"tee", "a", tee},
	{"head", "#n:c:", head},
	{"tail", "#n:f", tail},
	{"wc", "lwc", wc},
	{"uniq", "cdu", uniq},
	{"cut", "d:f:c:s", cut},
	{"tr", "ds", tr},
	{"sort", "nruk:t:", sortLines},
	{"grep", "EFPivwxcnoqlhHe:m:A:B:C:", grepFiles},
	{"sed", "nEire:", sed},
	{"awk", "F:", awk},
	{"ls", "laAdhR1", ls},
	{"mkdir", "pv", mkdir},
	{"touch", "a", touch},
	{"cp", "rRafpv", cp},
	{"mv", "fv", mv},
	{"rm", "rRfv", rm},
	{"chmod", "", func(*run) {}}, // every file can be read, written and run
}

// Programs returns the programs by name.
func Programs(disk *vfs.FS) map[string]proc.Program {
	programs := map[string]proc.Program{}
	for _, u := range utilities {
		programs[u.name] = func(p *proc.Process) int { return u.start(p, disk) }
	}
	return programs
}

// run is one run of a utility.
type run struct {
	*proc.Process
	Options
	disk     *vfs.FS
	operands []string
	out      *bufio.Writer
	status   int
}

func (u utility) start(p *proc.Process, disk *vfs.FS) int {
	r := &run{Process: p, disk: disk, operands: p.Args[1:], out: bufio.NewWriter(&paced{p: p})}
	if u.options != "" {
		var ok bool
		if r.Options, r.operands, ok = ParseOptions(p, u.options); !ok {
			return 2
		}
	}
	u.main(r)
	r.flush()
	return r.status
}

// The shell reports a failed write to a file, and ends a program whose pipe is closed.
func (r *run) flush()         { _ = r.out.Flush() }
func (r *run) print(s string) { _, _ = r.out.WriteString(s) }

func (r *run) println(s string) {
	r.print(s)
	r.print("\n")
}

func (r *run) printf(format string, args ...any) { fmt.Fprintf(r.out, format, args...) }

// fail complains and makes the exit status 1.
func (r *run) fail(format string, args ...any) {
	r.flush()
	r.status = r.Failf("%s: %s", r.Args[0], fmt.Sprintf(format, args...))
}

func (r *run) path(name string) string { return vfs.Resolve(r.Dir, name) }

// ReadFile returns the contents of a file that is named from dir.
func ReadFile(disk *vfs.FS, dir, name string) ([]byte, error) {
	if name == Null {
		return nil, nil
	}
	return disk.ReadFile(vfs.Resolve(dir, name))
}

// paced charges a program for each block that it moves.
type paced struct {
	p     *proc.Process
	from  io.Reader
	moved int
}

func (c *paced) charge(n int) {
	if c.moved += n; c.moved >= blockBytes {
		c.p.Sleep(blockCost * time.Duration(c.moved/blockBytes))
		c.moved %= blockBytes
	}
}

func (c *paced) Write(b []byte) (int, error) {
	c.charge(len(b))
	return c.p.Stdout.Write(b)
}

func (c *paced) Read(b []byte) (int, error) {
	n, err := c.from.Read(b)
	c.charge(n)
	return n, err
}
