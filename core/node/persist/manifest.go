package persist

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slotlab/slotlab/core/host"
	"github.com/slotlab/slotlab/core/resp"
)

// manifest lists the parts of an AOF in the order in which they are loaded.
type manifest struct {
	dir, prefix string
	parts       []part
}

type part struct {
	name     string
	sequence int64
	kind     string
}

// The kinds of part. Redis also lists history, which is waiting to be deleted.
const base, increment, history = "b", "i", "h"

func (m *manifest) path(p part) string { return m.dir + "/" + p.name }

func (m *manifest) ownPath() string { return m.dir + "/" + m.prefix + ".manifest" }

func (m *manifest) with(parts ...part) *manifest { return &manifest{m.dir, m.prefix, parts} }

// next returns a part of this kind whose name is not in use.
func (m *manifest) next(kind string) part {
	suffix := map[string]string{base: "base.rdb", increment: "incr.aof"}[kind]
	p := part{sequence: 1, kind: kind}
	for _, old := range m.parts {
		if old.kind == kind {
			p.sequence = max(p.sequence, old.sequence+1)
		}
	}
	for ; ; p.sequence++ {
		p.name = fmt.Sprintf("%s.%d.%s", m.prefix, p.sequence, suffix)
		if !slices.ContainsFunc(m.parts, func(old part) bool { return old.name == p.name }) {
			return p
		}
	}
}

func (m *manifest) save(disk host.Disk) error {
	var text []byte
	for _, p := range m.parts {
		text = fmt.Appendf(text, "file %s seq %d type %s\n", resp.QuoteIfNeeded(p.name), p.sequence, p.kind)
	}
	return host.ReplaceFile(disk, m.ownPath(), text)
}

// openManifest claims the node's AOF and reads its manifest, which has no parts if there is no AOF yet.
//
// Tutorials often start several nodes in one directory, where Redis mixes their writes in one file.
// Here a node that finds the AOF in use keeps its own beside it, named after its port, from then on.
func (f *Files) openManifest() (*manifest, error) {
	dir := f.cfg.Path(f.cfg.AppendDirname)
	if err := f.disk.MkdirAll(dir); err != nil {
		return nil, err
	}
	names, err := f.disk.List(dir)
	if err != nil {
		return nil, err
	}
	m, own := &manifest{dir: dir, prefix: f.cfg.AppendFilename}, fmt.Sprintf("%d-%s", f.cfg.Port, f.cfg.AppendFilename)
	if slices.Contains(names, own+".manifest") {
		m.prefix = own
	}
	if err = f.disk.Lock(m.ownPath()); errors.Is(err, host.ErrLocked) {
		f.log.Warning("Another server is using the AOF %s in this directory. This one uses %s.", m.prefix, own)
		m.prefix = own
		err = f.disk.Lock(m.ownPath())
	}
	if err == nil {
		err = m.read(f.disk, names)
	}
	if err != nil {
		return nil, fmt.Errorf("can't use the AOF manifest %s: %w", m.ownPath(), err)
	}
	return m, nil
}

func (m *manifest) read(disk host.Disk, names []string) error {
	text, err := host.ReadFile(disk, m.ownPath())
	if err == nil {
		m.parts, err = parseManifest(string(text))
	}
	if !host.Missing(err) {
		return err
	}
	for _, name := range names {
		if strings.HasPrefix(name, m.prefix+".") && strings.Contains(name, ".base.") {
			return fmt.Errorf("it is missing, but %s is there: restore the manifest, or move that file away to start without it", name)
		}
	}
	return nil
}

func parseManifest(text string) (parts []part, err error) {
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		p, ok := parsePart(line)
		switch {
		case !ok || p.kind == base && len(parts) > 0 && parts[0].kind == base:
			return nil, fmt.Errorf("line %d: invalid AOF manifest file format", i+1)
		case p.kind == base:
			parts = slices.Insert(parts, 0, p)
		case p.kind == increment:
			parts = append(parts, p)
		}
	}
	if parts == nil {
		return nil, errors.New("it names no file")
	}
	return parts, nil
}

// parsePart skips the pairs that it does not know, as Redis does.
func parsePart(line string) (p part, ok bool) {
	words, _ := resp.SplitArgs(line)
	for ; len(words) >= 2; words = words[2:] {
		switch strings.ToLower(words[0]) {
		case "file":
			p.name = words[1]
		case "seq":
			p.sequence, _ = resp.ParseInt(words[1])
		case "type":
			p.kind = words[1]
		}
	}
	known := p.kind == base || p.kind == increment || p.kind == history
	return p, known && len(words) == 0 && p.name != "" && !strings.ContainsAny(p.name, `/\`) && 0 < p.sequence && p.sequence < 1<<53
}
