package shell

import (
	"errors"
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

var errSparseArray = errors.New("arrays have no gaps and no named keys here; use: list+=(VALUE)")

// perform carries out name=value, name+=value, name=(a b) or name[i]=value.
func (sh *shell) perform(a *syntax.Assign) {
	if v := sh.assignedValue(a); sh.jump == noJump {
		sh.check(sh.assign(a.Name.Value, v))
	}
}

// assignedValue expands before it looks the variable up, because an expansion may change or share it.
func (sh *shell) assignedValue(a *syntax.Assign) variable {
	name := a.Name.Value
	switch {
	case a.Array != nil && a.Append:
		items := sh.elements(a.Array)
		v := sh.vars[name]
		for _, item := range items {
			v = v.withItem(sh.lease, len(v.List), item)
		}
		return v
	case a.Array != nil:
		return list(sh.elements(a.Array))
	case a.Index != nil:
		return sh.withElement(name, sh.arithmetic(a.Index), sh.literal(a.Value))
	case a.Append:
		more := sh.literal(a.Value)
		return sh.vars[name].extended(more)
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

// withElement changes nothing unless the assignment will be made, since the change is in place.
func (sh *shell) withElement(name string, i int, item string) variable {
	v := sh.vars[name]
	if i < 0 || i > len(v.List) {
		sh.check(errSparseArray)
	} else if sh.varBytes+len(item) > MaxVariableBytes {
		sh.check(errVariablesTooBig)
	}
	if sh.jump != noJump {
		return v
	}
	return v.withItem(sh.lease, i, item)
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
	value variable
}

func (s *state) save(name string) savedVariable {
	if s.vars[name].List != nil {
		s.lease = new(lease)
	}
	return savedVariable{name, s.vars[name]}
}

func (s *state) restore(saved []savedVariable) {
	for _, v := range slices.Backward(saved) {
		_ = s.set(v.name, v.value) // if others have taken its room since, it keeps the inner value
	}
}
