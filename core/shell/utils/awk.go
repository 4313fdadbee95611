package utils

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/lazy"
)

// This awk has the one form that tutorials use, to pick columns out of CLUSTER NODES and ps.
var errAwkProgram = errors.New(`this awk has only the form: $3 ~ /master/ && NR > 1 {print $1, $2 ":" $NF}`)

const awkTerm = `\$\d{1,6}|\$NF|NF|NR|\d+|"(?:[^"\\]|\\.)*"`

var (
	awkProgram   = lazy.Regexp(`^\s*(.*?)\s*(?:\{\s*print\b\s*((?:(?:` + awkTerm + `|,)\s*)*);?\s*\})?\s*$`)
	awkCondition = lazy.Regexp(`^(?:(!?)\s*/((?:[^/\\]|\\.)*)/|(` + awkTerm + `)\s*(?:(!?)~\s*/((?:[^/\\]|\\.)*)/|([=!]=|[<>]=?)\s*(` + awkTerm + `)))$`)
	awkItem      = lazy.Regexp(awkTerm + `|,`)
)

// record is a line as awk sees it.
type record struct {
	number int
	line   string
	fields []string
}

func awk(r *run) {
	if len(r.operands) == 0 {
		r.fail("%v", errAwkProgram)
		return
	}
	conditions, items, err := r.parseAwk(r.operands[0])
	if err != nil {
		r.fail("%v", err)
		return
	}
	split, err := r.fieldSplitter(r.Value('F'))
	if err != nil {
		r.fail("%v", err)
		return
	}
	var rec record
	for line := range r.lines(r.operands[1:]...) {
		if rec = (record{rec.number + 1, line, split(line)}); rec.meets(conditions) {
			for _, item := range items {
				r.print(rec.value(item))
			}
			r.print("\n")
		}
	}
}

func (r *run) fieldSplitter(separator string) (func(string) []string, error) {
	if separator == "" || separator == " " {
		return func(line string) []string {
			return strings.FieldsFunc(line, func(c rune) bool { return c == ' ' || c == '\t' })
		}, nil
	}
	if len(separator) == 1 {
		separator = regexp.QuoteMeta(separator)
	}
	between, err := r.compile(separator, true, false)
	return func(line string) (fields []string) {
		start := 0
		for match := range between.All(line) {
			if match[1] > match[0] {
				fields, start = append(fields, line[start:match[0]]), match[1]
			}
		}
		return append(fields, line[start:])
	}, err
}

func (r *run) parseAwk(program string) (conditions []func(record) bool, items []string, err error) {
	parts := awkProgram().FindStringSubmatch(program)
	if parts == nil || len(program) > 1000 {
		return nil, nil, errAwkProgram
	}
	for text := range strings.SplitSeq(parts[1], "&&") {
		if text = strings.TrimSpace(text); text != "" {
			condition, err := r.parseCondition(text)
			if err != nil {
				return nil, nil, err
			}
			conditions = append(conditions, condition)
		}
	}
	return conditions, awkItem().FindAllString(cmp.Or(parts[2], "$0"), -1), nil
}

func (r *run) parseCondition(text string) (func(record) bool, error) {
	parts := awkCondition().FindStringSubmatch(text)
	if parts == nil {
		return nil, errAwkProgram
	}
	left, negated, op, right := cmp.Or(parts[3], "$0"), parts[1]+parts[4] != "", parts[6], parts[7]
	if op != "" {
		return func(rec record) bool { return awkCompare(rec.value(left), op, rec.value(right)) }, nil
	}
	pattern, err := r.compile(parts[2]+parts[5], true, false)
	return func(rec record) bool { return pattern.Matches(rec.value(left)) != negated }, err
}

func awkCompare(left, op, right string) bool {
	order := strings.Compare(left, right)
	a, errA := strconv.ParseFloat(left, 64)
	if b, errB := strconv.ParseFloat(right, 64); errA == nil && errB == nil {
		order = cmp.Compare(a, b)
	}
	if op == "!=" {
		return order != 0
	}
	return strings.Contains(op, "<=>"[order+1:order+2])
}

func (rec record) meets(conditions []func(record) bool) bool {
	for _, holds := range conditions {
		if !holds(rec) {
			return false
		}
	}
	return true
}

func (rec record) value(term string) string {
	switch {
	case term == ",":
		return " "
	case term == "NR":
		return strconv.Itoa(rec.number)
	case term == "NF":
		return strconv.Itoa(len(rec.fields))
	case term[0] == '"':
		return unescape(term[1 : len(term)-1])
	case term[0] != '$':
		return term
	}
	switch n, _ := strconv.Atoi(rec.value(term[1:])); {
	case n == 0:
		return rec.line
	case n <= len(rec.fields):
		return rec.fields[n-1]
	}
	return ""
}
