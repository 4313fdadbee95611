// Package serverlog writes a node's log in Redis's format.
package serverlog

import (
	"fmt"
	"slices"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/host"
)

// tailLines is how much of the log is kept for the screen.
const tailLines = 200

// Log is one node's log.
type Log struct {
	host  host.Host
	cfg   *config.Config
	stamp func() (role byte, now clock.Time)
	file  host.File
	tail  []string
}

// Open starts a log on the configured file, or on standard output. stamp gives the letter (M for a
// master, S for a replica, C before it is either) and the time for a line.
func Open(h host.Host, cfg *config.Config, stamp func() (role byte, now clock.Time)) (*Log, error) {
	l := &Log{host: h, cfg: cfg, stamp: stamp}
	if cfg.LogFile == "" {
		return l, nil
	}
	var err error
	if l.file, err = h.Disk().Append(cfg.Path(cfg.LogFile)); err != nil {
		return nil, fmt.Errorf("can't open the log file: %w", err)
	}
	return l, nil
}

// Debug logs a line marked ".".
func (l *Log) Debug(format string, args ...any) { l.Printf(config.Debug, format, args...) }

// Verbose logs a line marked "-".
func (l *Log) Verbose(format string, args ...any) { l.Printf(config.Verbose, format, args...) }

// Notice logs a line marked "*".
func (l *Log) Notice(format string, args ...any) { l.Printf(config.Notice, format, args...) }

// Warning logs a line marked "#".
func (l *Log) Warning(format string, args ...any) { l.Printf(config.Warning, format, args...) }

// Wants reports whether lines of this level are logged.
func (l *Log) Wants(level config.LogLevel) bool { return level >= l.cfg.LogLevel }

// Printf logs a line at this level.
func (l *Log) Printf(level config.LogLevel, format string, args ...any) {
	if !l.Wants(level) {
		return
	}
	role, now := l.stamp()
	when := now.UTC().Format("02 Jan 2006 15:04:05.000")
	l.Raw(fmt.Sprintf("%d:%c %s %c %s", l.host.PID(), role, when, ".-*#"[level], fmt.Sprintf(format, args...)))
}

// Raw logs a line as it is, whatever the level.
func (l *Log) Raw(line string) {
	if len(l.tail) == 2*tailLines {
		l.tail = slices.Delete(l.tail, 0, tailLines)
	}
	l.tail = append(l.tail, line)
	if l.file == nil {
		l.host.Stdout(line)
		return
	}
	_, _ = l.file.Write([]byte(line + "\n")) // a full disk must not stop the node, and there is nowhere to say so
}

// Tail returns the latest lines.
func (l *Log) Tail() []string { return slices.Clone(l.tail[max(0, len(l.tail)-tailLines):]) }
