package shell

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/shell/utils"
	"github.com/slotlab/slotlab/core/vfs"
)

type streams struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

var errDescriptor = errors.New("only the descriptors 0, 1 and 2 can be redirected, as in: < FILE, > FILE, 2>&1")

// redirected runs the command of stmt with its redirections in force.
func (sh *shell) redirected(stmt *syntax.Stmt) (status int) {
	outer := sh.streams
	defer func() { sh.streams = outer }()
	var files []*outputFile
	for _, r := range stmt.Redirs {
		if err := sh.redirect(r, &files); err != nil {
			return sh.warn("%v", err)
		}
		if sh.jump != noJump {
			return 1
		}
	}
	status = sh.command(stmt.Cmd)
	for _, f := range files {
		if f.err != nil {
			sh.streams = outer
			status = sh.warn("%s: %v", f.name, f.err)
		}
	}
	return status
}

func (sh *shell) redirect(r *syntax.Redirect, files *[]*outputFile) error {
	descriptor := ""
	if r.N != nil {
		descriptor = r.N.Value
	}
	switch r.Op {
	case syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		input, err := sh.input(r)
		if sh.stdin = strings.NewReader(input); cmp.Or(descriptor, "0") != "0" {
			return errDescriptor
		}
		return err
	case syntax.DplIn, syntax.RdrInOut:
		return errDescriptor
	}
	out, err := sh.output(r, files)
	switch {
	case err != nil:
		return err
	case r.Op == syntax.RdrAll || r.Op == syntax.AppAll:
		sh.stdout, sh.stderr = out, out
	case descriptor == "" || descriptor == "1":
		sh.stdout = out
	case descriptor == "2":
		sh.stderr = out
	default:
		return errDescriptor
	}
	return nil
}

func (sh *shell) input(r *syntax.Redirect) (string, error) {
	switch r.Op {
	case syntax.WordHdoc:
		return sh.literal(r.Word) + "\n", nil
	case syntax.Hdoc, syntax.DashHdoc:
		return sh.hereDocument(r), nil
	}
	name := sh.literal(r.Word)
	data, err := sh.readFile(name)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return string(data), nil
}

func (sh *shell) hereDocument(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	body := r.Hdoc.Lit()
	if delimiter := r.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) {
		body = sh.document(r.Hdoc)
	}
	if r.Op == syntax.Hdoc {
		return body
	}
	var trimmed strings.Builder
	for line := range strings.Lines(body) {
		trimmed.WriteString(strings.TrimLeft(line, "\t"))
	}
	return trimmed.String()
}

func (sh *shell) output(r *syntax.Redirect, files *[]*outputFile) (io.Writer, error) {
	name, duplicate := sh.literal(r.Word), r.Op == syntax.DplOut
	switch {
	case name == utils.Null || duplicate && name == "-" || sh.jump != noJump:
		return io.Discard, nil
	case name == "/dev/stdout" || duplicate && name == "1":
		return sh.stdout, nil
	case name == "/dev/stderr" || duplicate && name == "2":
		return sh.stderr, nil
	case duplicate:
		return nil, errDescriptor
	}
	open := sh.term.sys.FS.Create
	if r.Op == syntax.AppOut || r.Op == syntax.AppAll {
		open = sh.term.sys.FS.Append
	}
	file, err := open(vfs.Resolve(sh.dir, name))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	*files = append(*files, &outputFile{name: name, file: file})
	return (*files)[len(*files)-1], nil
}

// outputFile remembers a failed write for the shell to report, since programs do not check theirs.
type outputFile struct {
	name string
	file *vfs.File
	err  error
}

func (f *outputFile) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	f.err = cmp.Or(f.err, err)
	return n, err
}

func (sh *shell) readFile(name string) ([]byte, error) {
	return utils.ReadFile(sh.term.sys.FS, sh.dir, name)
}
