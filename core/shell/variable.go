package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

// variable is a value with what lets a loop add to it in constant time.
type variable struct {
	expand.Variable
	// bytes is the size of the value.
	bytes int
	// builder has Str in it, and perhaps more that another copy of the variable has added.
	builder *strings.Builder
	// lease is that of the one state that may change List in place.
	lease *lease
}

// lease is compared by its address. A state takes a new one whenever its variables are copied.
type lease struct{ _ byte }

func measured(v expand.Variable) variable {
	size := len(v.Str)
	for _, item := range v.List {
		size += len(item) + 1
	}
	return variable{Variable: v, bytes: size}
}

func text(s string) variable {
	return measured(expand.Variable{Set: true, Kind: expand.String, Str: s})
}

func list(items []string) variable {
	return measured(expand.Variable{Set: true, Kind: expand.Indexed, List: items})
}

// extended returns v as a string, with more at its end.
func (v variable) extended(more string) variable {
	b := v.builder
	if b == nil || b.Len() != len(v.Str) {
		b = new(strings.Builder)
		b.WriteString(v.String())
	}
	b.WriteString(more)
	v = text(b.String())
	v.builder = b
	return v
}

// withItem returns v as a list whose item i, which may be a new last one, is item.
func (v variable) withItem(own *lease, i int, item string) variable {
	if v.lease != own {
		v = list(slices.Clone(v.List))
		v.lease = own
	}
	if i == len(v.List) {
		v.List, v.bytes = append(v.List, ""), v.bytes+1
	}
	v.List[i], v.bytes = item, v.bytes+len(item)-len(v.List[i])
	return v
}
