package utils

import (
	"fmt"
	"strings"

	"github.com/slotlab/slotlab/core/proc"
)

// Options are the options that a program was given, by letter.
type Options map[byte][]string

// Has reports whether the option was given.
func (o Options) Has(letter byte) bool { return len(o[letter]) > 0 }

// Value returns the option's last value, or "".
func (o Options) Value(letter byte) string {
	if values := o[letter]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// ParseOptions splits a program's arguments as getopt does, and complains if it cannot. In letters, a
// colon follows an option that takes a value, a leading + ends the options at the first operand, and
// # reads -5 as -n 5.
func ParseOptions(p *proc.Process, letters string) (opts Options, operands []string, ok bool) {
	opts = Options{}
	for args := p.Args[1:]; len(args) > 0; {
		arg := args[0]
		switch args = args[1:]; {
		case arg == "--":
			return opts, append(operands, args...), true
		case (len(arg) < 2 || arg[0] != '-') && letters[0] == '+':
			return opts, append([]string{arg}, args...), true
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, arg)
		case strings.Contains(letters, "#") && isDigit(arg[1]):
			opts['n'] = append(opts['n'], arg[1:])
		case strings.HasPrefix(arg, "--color") || arg == "--line-buffered":
			// There is no colour, and output is never held back.
		default:
			var err error
			if args, err = opts.take(arg, args, letters); err != nil {
				p.Failf("%s: %v", p.Args[0], err)
				return nil, nil, false
			}
		}
	}
	return opts, operands, true
}

// take reads a group such as -in5, and the value that follows it if it needs one.
func (o Options) take(group string, args []string, letters string) (rest []string, err error) {
	for i := 1; i < len(group); i++ {
		letter := group[i]
		at := strings.IndexByte(letters, letter)
		switch {
		case at < 0 || strings.IndexByte("+#:", letter) >= 0:
			return nil, fmt.Errorf("%s is not supported; the options are:%s", group, listOptions(letters))
		case !strings.HasPrefix(letters[at+1:], ":"):
			o[letter] = append(o[letter], "")
		case i+1 < len(group):
			o[letter] = append(o[letter], group[i+1:])
			return args, nil
		case len(args) == 0:
			return nil, fmt.Errorf("option requires an argument -- '%c'", letter)
		default:
			o[letter], args = append(o[letter], args[0]), args[1:]
		}
	}
	return args, nil
}

func listOptions(letters string) string {
	var list strings.Builder
	for _, letter := range letters {
		if !strings.ContainsRune("+#:", letter) {
			fmt.Fprintf(&list, " -%c", letter)
		}
	}
	return list.String()
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
