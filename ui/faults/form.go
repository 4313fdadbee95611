package faults

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/slotlab/slotlab/ui/screen"
	"github.com/slotlab/slotlab/ui/widget"
)

// form is a dialog that makes command lines, and shows them while it is being filled in.
type form struct {
	name   string
	fields []field
	lines  func(values) string
}

type field struct {
	name, initial string
	// unit follows the value in a flag.
	unit        string
	kind        fieldKind
	options     []option
	least, most int
}

type fieldKind int

const (
	oneOf fieldKind = iota
	someOf
	wholeNumber
	onOrOff
)

type option struct{ value, label string }

// values are by the name of the field, except that each ticked option is there by its own.
type values map[string]string

// flag returns the command-line flag of a ticked box.
func (v values) flag(name string) string {
	if v[name] == "" {
		return ""
	}
	return "--" + name
}

func (v values) ticked(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return v[name] == "" })
}

// changed returns a flag for each field that no longer has its initial value.
func (v values) changed(fields []field) []string {
	var flags []string
	for _, f := range fields {
		switch {
		case f.kind == onOrOff:
			flags = append(flags, v.flag(f.name))
		case v[f.name] != f.initial:
			flags = append(flags, v.flag(f.name), v[f.name]+f.unit)
		}
	}
	return flags
}

func number(name string, initial, least, most int) field {
	return field{name: name, initial: strconv.Itoa(initial), kind: wholeNumber, least: least, most: most}
}

func milliseconds(name string, initial int) field {
	f := number(name, initial, 0, 600_000)
	f.unit = "ms"
	return f
}

func toggle(name string) field { return field{name: name, kind: onOrOff} }

func options(name string, values []string, label func(string) string) field {
	f := field{name: name}
	for _, value := range values {
		f.options = append(f.options, option{value, label(value)})
	}
	if len(values) > 0 {
		f.initial = values[0]
	}
	return f
}

// pick offers nodes or clients. The empty name stands for all of them.
func (f *faults) pick(name string, members []string) field {
	return options(name, members, func(member string) string {
		if member == "" {
			return f.say("everyone")
		}
		return f.Words.Name(member)
	})
}

func (f *faults) several(name string, members []string) field {
	some := f.pick(name, members)
	some.kind, some.initial = someOf, ""
	return some
}

func (f *faults) choose(name string, choices ...string) field {
	return options(name, choices, func(choice string) string { return f.say(name + "." + choice) })
}

func (f *faults) mountForms() {
	f.On("form", func(e screen.Event) {
		words := strings.Fields(e.Arg)
		f.openForm(words[0], words[1:]...)
	})
	f.On("form-input", func(e screen.Event) { f.values = e.Form })
	f.On("form-submit", func(e screen.Event) {
		f.CloseDialog()
		f.click(f.form.lines(e.Form))
	})
}

func (f *faults) openForm(name string, first ...string) {
	f.form, f.values = f.formNamed(name), values{}
	for i, field := range f.form.fields {
		switch {
		case field.kind == oneOf && len(field.options) == 0:
			f.Notify(g.Text(f.say("nothing")))
			return
		case i >= len(first):
			f.values[field.name] = field.initial
		case field.kind == someOf:
			f.values[first[i]] = "on"
		default:
			f.values[field.name] = first[i]
		}
	}
	if to, both := f.values["to"]; both && to == f.values["from"] {
		f.values["to"] = f.form.fields[0].initial
	}
	f.OpenDialog(f.say(name), f.renderForm)
}

func (f *faults) renderForm() g.Node {
	text := f.form.lines(f.values)
	return h.Form(screen.OnInput("form-input"), screen.OnSubmit("form-submit"),
		h.P(f.Words.Rich("faults."+f.form.name+".about")),
		g.Map(f.form.fields, f.renderField),
		h.Pre(h.TabIndex("0"), h.Code(g.Text(cmp.Or(text, f.say("no-lines"))))),
		f.buttons(text != ""),
	)
}

func (f *faults) buttons(ready bool) g.Node {
	return h.Div(h.Class("buttons"), widget.Button("close", "", g.Text(f.say("cancel"))), h.Button(widget.Primary(), g.If(!ready, h.Disabled()), g.Text(f.say("run"))))
}

func (f *faults) renderField(field field) g.Node {
	label, value := f.say("field."+field.name), f.values[field.name]
	switch field.kind {
	case someOf:
		none := !slices.ContainsFunc(field.options, func(o option) bool { return f.values[o.value] != "" })
		return h.FieldSet(h.Legend(g.Text(label)), g.Map(field.options, func(o option) g.Node { return f.checkbox(o, g.If(none, h.Required())) }))
	case onOrOff:
		return f.checkbox(option{field.name, label})
	case wholeNumber:
		return h.Label(h.Span(g.Text(label)),
			h.Input(h.Type("number"), h.Name(field.name), h.Value(value), h.Required(), h.Min(strconv.Itoa(field.least)), h.Max(strconv.Itoa(field.most))))
	}
	return h.Label(h.Span(g.Text(label)), h.Select(h.Name(field.name), g.Map(field.options, func(o option) g.Node {
		return h.Option(h.Value(o.value), g.If(o.value == value, h.Selected()), g.Text(o.label))
	})))
}

func (f *faults) checkbox(o option, attributes ...g.Node) g.Node {
	return h.Label(h.Class("tick"), h.Input(h.Type("checkbox"), h.Name(o.value), g.If(f.values[o.value] != "", h.Checked()), g.Group(attributes)), g.Text(o.label))
}
