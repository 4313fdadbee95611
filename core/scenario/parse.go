package scenario

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/slotlab/slotlab/core/clock"
	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/textfile"
)

// Limits on what a scenario may ask for.
const (
	MaxSize      = 16 << 20
	MaxTime      = 7 * 24 * time.Hour
	MaxTerminals = 256
)

var (
	terminalName = lazy.Regexp(`^\pL[\pL\pN_-]{0,31}$`)
	exactTime    = lazy.Regexp(`^\d+(\.\d{1,6})?$`)
)

// Parse reads a scenario: a transcript, or a plain shell script if its first command has no prompt.
func Parse(text string) (*Script, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("the scenario is larger than %d MB", MaxSize>>20)
	}
	p := parser{next: Input{Terminal: DefaultTerminal}, terminals: map[string]bool{}}
	p.Seed = DefaultSeed
	for line := range strings.Lines(textfile.Clean(text)) {
		p.line++
		if err := p.read(strings.TrimSuffix(line, "\n")); err != nil {
			return nil, fmt.Errorf("line %d: %w", p.line, err)
		}
	}
	for n := len(p.Inputs); p.Plain && p.Inputs[n-1].Line == "" && n > 1; n-- {
		p.Inputs, p.Steps = p.Inputs[:n-1], p.Steps[:n-1]
	}
	p.Tail = p.before
	return &p.Script, nil
}

type parser struct {
	Script
	line int
	// next and before gather what has been said about the coming input.
	next      Input
	before    []string
	latest    clock.Time
	terminals map[string]bool
}

func (p *parser) read(raw string) error {
	line := raw
	if p.next.At == 0 { // an input with an exact time was recorded, and is played as it was typed
		line = tidy(raw)
	}
	shown, typed, isInput := CutPrompt(line)
	switch {
	case !textfile.Valid(line):
		return textfile.ErrNotUTF8
	case p.Plain && isInput && shown != morePrompt:
		return fmt.Errorf("this line has a prompt, but the first command (line %d) has none: "+
			"start comments with ##, or read tutorial text with --paste", p.Steps[0].Line)
	case p.Plain:
		p.input("", line)
	case strings.HasPrefix(line, "@ "):
		return p.directive(line)
	case strings.HasPrefix(line, "##"):
		p.before = append(p.before, raw)
	case isInput:
		p.input(shown, typed)
	case strings.TrimSpace(line) == interrupt:
		p.next.Interrupt = true
		p.input("", "")
	case misplacesPrompt(line):
		return errors.New("a prompt must start its line and be followed by a space; --paste reads looser text")
	case len(p.Steps) > 0:
		p.output(raw)
	case strings.TrimSpace(line) == "" || line[0] == '#':
		p.before = append(p.before, line)
	default:
		p.Plain = true
		p.input("", line)
	}
	return nil
}

func (p *parser) input(shown, typed string) {
	p.next.Prompt, p.next.Line = shown, typed
	p.Inputs = append(p.Inputs, p.next)
	p.Steps = append(p.Steps, Step{Line: p.line, Before: p.before})
	p.next, p.before = Input{Terminal: p.next.Terminal}, nil
}

func (p *parser) output(line string) {
	if strings.HasPrefix(line, `\`) && needsEscape(line) {
		line = line[1:]
	}
	step := &p.Steps[len(p.Steps)-1]
	step.Output = append(step.Output, Output{p.next.Terminal, line})
}

func (p *parser) directive(line string) (err error) {
	name, value, hasValue := strings.Cut(strings.TrimSpace(line[2:]), " ")
	value = strings.TrimSpace(value)
	if !hasValue && terminalName().MatchString(name) {
		return p.switchTo(name)
	}
	p.before = append(p.before, line)
	switch name {
	case "seed":
		p.Seed, err = strconv.ParseUint(value, 10, 64)
	case "digest":
		p.Digest, err = strconv.ParseUint(value, 16, 64)
	case "playhead":
		p.Playhead, err = parseTime(value)
	case "title":
		p.Title = value
	case "view":
		p.View = value
	case "caption":
		p.next.Caption = value
	default:
		return p.exactTime(strings.TrimSpace(line[2:]))
	}
	if err != nil {
		return fmt.Errorf("%.40q is not a valid %s", value, name)
	}
	return nil
}

func (p *parser) switchTo(terminal string) error {
	p.next.Terminal, p.terminals[terminal] = terminal, true
	if len(p.terminals) > MaxTerminals {
		return fmt.Errorf("a scenario may use %d terminals at most", MaxTerminals)
	}
	return nil
}

func (p *parser) exactTime(text string) (err error) {
	if p.next.At, err = parseTime(text); err != nil {
		return err
	}
	if p.next.At < p.latest {
		return fmt.Errorf("the time %s is earlier than the %s above it", text, seconds(p.latest))
	}
	p.latest = p.next.At
	return nil
}

func parseTime(text string) (clock.Time, error) {
	if !exactTime().MatchString(text) {
		return 0, fmt.Errorf("after @ comes a terminal's name, seconds such as 12.5, or a setting, not %.40q", text)
	}
	d, err := time.ParseDuration(text + "s")
	if err != nil || d > MaxTime {
		return 0, fmt.Errorf("a run may last %d days at most", MaxTime/(24*time.Hour))
	}
	return clock.Start.Add(d), nil
}
