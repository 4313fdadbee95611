package shell

import (
	"errors"
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var errSparseArray = errors.New("arrays have no gaps and no named keys here; use: list+=(VALUE)")

// perform carries out name=value, name+=value, name=(a b) or name[i]=value.
func (sh *shell) perform(a *syntax.Assign) {
	if v := sh.assignedValue(a); sh.jump == noJump {
		sh.check(sh.assign(a.Name.Value, v))
	}
}

func (sh *shell) assignedValue(a *syntax.Assign) expand.Variable {
	old := sh.vars[a.Name.Value]
	switch {
	case a.Array != nil && a.Append:
		return list(slices.Concat(old.List, sh.elements(a.Array)))
	case a.Array != nil:
		return list(sh.elements(a.Array))
	case a.Index != nil:
		return list(sh.withElement(old.List, sh.arithmetic(a.Index), sh.literal(a.Value)))
	case a.Append:
		return text(old.String() + sh.literal(a.Value))
	}
	return text(sh.literal(a.Value))
}

func (sh *shell) elements(array *syntax.ArrayExpr) []string {
	var words []*syntax.Word
	for _, elem := range array.Elems {
		if elem.Index != nil {
			sh.check(errSparseArray)
			return nil
		}
		words = append(words, elem.Value)
	}
	return append([]string{}, sh.fields(words...)...)
}

func (sh *shell) withElement(items []string, i int, value string) []string {
	if i < 0 || i > len(items) {
		sh.check(errSparseArray)
		return nil
	}
	return slices.Concat(items[:i], []string{value}, items[min(i+1, len(items)):])
}

// declare serves export, local, declare and readonly. Of the attributes, it keeps only "exported".
func (sh *shell) declare(cmd *syntax.DeclClause) int {
	for _, a := range cmd.Args {
		if a.Name == nil {
			if word := sh.literal(a.Value); word != "-a" && word != "-r" {
				sh.check(fmt.Errorf("%s %s is not supported; use: NAME=VALUE", cmd.Variant.Value, word))
			}
			continue
		}
		if cmd.Variant.Value == "local" && sh.locals != nil {
			*sh.locals = append(*sh.locals, sh.save(a.Name.Value))
		}
		if !a.Naked {
			sh.perform(a)
		}
		if cmd.Variant.Value == "export" {
			sh.export(a.Name.Value)
		}
	}
	return statusOf(sh.jump == noJump)
}

func (sh *shell) export(name string) {
	v := sh.vars[name]
	v.Exported = true
	sh.check(sh.set(name, v))
}

type savedVariable struct {
	name  string
	value expand.Variable
}

func (s *state) save(name string) savedVariable { return savedVariable{name, s.vars[name]} }

func (s *state) restore(saved []savedVariable) {
	for _, v := range slices.Backward(saved) {
		_ = s.set(v.name, v.value) // if others have taken its room since, it keeps the inner value
	}
}
