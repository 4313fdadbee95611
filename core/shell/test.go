package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/slotlab/slotlab/core/vfs"
)

// test serves test and [.
func (sh *shell) test(args []string) int {
	name, words := args[0], args[1:]
	if name == "[" {
		if args[len(args)-1] != "]" {
			return 1 + sh.warn("[: missing `]'")
		}
		words = words[:len(words)-1]
	}
	holds, err := sh.evaluate(words)
	if err != nil {
		return 1 + sh.warn("%s: %v", name, err)
	}
	return statusOf(holds)
}

func (sh *shell) evaluate(words []string) (bool, error) {
	const maxWords = 100 // each can cost a level of recursion
	if len(words) > maxWords {
		return false, fmt.Errorf("more than %d arguments", maxWords)
	}
	for _, connective := range []string{"-o", "-a"} {
		if i := slices.Index(words, connective); len(words) > 3 && i > 0 {
			if holds, err := sh.evaluate(words[:i]); err != nil || holds == (connective == "-o") {
				return holds, err
			}
			return sh.evaluate(words[i+1:])
		}
	}
	switch {
	case len(words) <= 1:
		return argument(words, 0) != "", nil
	case len(words) == 3 && (words[0] != "!" || words[1] == "="):
		return compare(words[0], words[1], words[2])
	case words[0] == "!":
		holds, err := sh.evaluate(words[1:])
		return !holds, err
	case len(words) == 2:
		return sh.examine(words[0], words[1])
	}
	return false, fmt.Errorf("too many arguments")
}

// condition evaluates [[ ... ]].
func (sh *shell) condition(expr syntax.TestExpr) (holds bool) {
	var err error
	switch expr := expr.(type) {
	case *syntax.Word:
		return sh.literal(expr) != ""
	case *syntax.ParenTest:
		return sh.condition(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return !sh.condition(expr.X)
		}
		holds, err = sh.examine(expr.Op.String(), sh.literal(operand(expr.X)))
	case *syntax.BinaryTest:
		holds, err = sh.binaryCondition(expr)
	}
	sh.check(err)
	return holds
}

func (sh *shell) binaryCondition(expr *syntax.BinaryTest) (bool, error) {
	switch expr.Op {
	case syntax.AndTest:
		return sh.condition(expr.X) && sh.condition(expr.Y), nil
	case syntax.OrTest:
		return sh.condition(expr.X) || sh.condition(expr.Y), nil
	}
	left, right := sh.literal(operand(expr.X)), operand(expr.Y)
	switch expr.Op {
	case syntax.TsMatch, syntax.TsMatchShort, syntax.TsNoMatch:
		return sh.matches(left, right) == (expr.Op != syntax.TsNoMatch), nil
	case syntax.TsReMatch:
		return sh.search(left, sh.document(right))
	}
	return compare(left, expr.Op.String(), sh.literal(right))
}

func operand(expr syntax.TestExpr) *syntax.Word {
	word, _ := expr.(*syntax.Word)
	return word
}

func (sh *shell) examine(op, word string) (bool, error) {
	info, err := sh.term.sys.FS.Stat(vfs.Resolve(sh.dir, word))
	exists := err == nil && word != ""
	switch op {
	case "-z":
		return word == "", nil
	case "-n":
		return word != "", nil
	case "-e", "-r", "-w", "-x":
		return exists, nil
	case "-f":
		return exists && !info.IsDir, nil
	case "-d":
		return exists && info.IsDir, nil
	case "-s":
		return exists && (info.IsDir || info.Size > 0), nil
	}
	return false, fmt.Errorf("%s: unary operator expected", op)
}

func compare(left, op, right string) (bool, error) {
	order := strings.Compare(left, right)
	if strings.HasPrefix(op, "-") {
		a, errA := integer(left)
		b, errB := integer(right)
		if err := cmp.Or(errA, errB); err != nil {
			return false, err
		}
		order = cmp.Compare(a, b)
	}
	switch op {
	case "=", "==", "-eq":
		return order == 0, nil
	case "!=", "-ne":
		return order != 0, nil
	case "<", "-lt":
		return order < 0, nil
	case ">", "-gt":
		return order > 0, nil
	case "-le":
		return order <= 0, nil
	case "-ge":
		return order >= 0, nil
	}
	return false, fmt.Errorf("%s: binary operator expected", op)
}

func integer(word string) (int64, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(word), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%s: integer expression expected", word)
	}
	return n, nil
}
