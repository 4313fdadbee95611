package lesson

import (
	"slices"
	"strings"
)

// Translate returns the lesson with the prose of a translation, which has the same steps, blocks,
// options, goals and hints but no commands or conditions. Its error is Mistakes in the translation.
func (l *Lesson) Translate(text string) (*Lesson, error) {
	t, err := parse(text, true)
	if err != nil {
		return nil, err
	}
	var mistakes Mistakes
	if (t.Summary == "") != (l.Summary == "") {
		mistakes.add(1, "the summary below the title is in only one of the two languages")
	}
	t.ID, t.Steps = l.ID, translateSteps(l.Steps, t.Steps, 1, &mistakes)
	if len(mistakes) > 0 {
		return nil, mistakes.orNil()
	}
	return t, nil
}

func translateSteps(originals, translations []Step, line int, mistakes *Mistakes) (steps []Step) {
	for _, t := range translations {
		if !slices.ContainsFunc(originals, func(s Step) bool { return s.ID == t.ID }) {
			mistakes.add(t.Line, "the original has no {#%s}", t.ID)
		}
	}
	for _, s := range originals {
		i := slices.IndexFunc(translations, func(t Step) bool { return t.ID == s.ID })
		if i < 0 {
			mistakes.add(line, "{#%s} is missing", s.ID)
		} else if t := translations[i]; t.shape() != s.shape() {
			mistakes.add(t.Line, "{#%s} has [%s], but the original has [%s]", s.ID, t.shape(), s.shape())
		} else {
			steps = append(steps, s.translated(t, mistakes))
		}
	}
	return steps
}

// shape lists the parts of a step that a translation must repeat.
func (s *Step) shape() string {
	var parts []string
	for _, b := range s.Body {
		parts = append(parts, b.shape())
	}
	parts = slices.Concat(parts, slices.Repeat([]string{"goal"}, len(s.Goals)), slices.Repeat([]string{"hint"}, len(s.Hints)))
	if s.Debrief != "" {
		parts = append(parts, "prose")
	}
	return strings.Join(parts, " ")
}

func (b Block) shape() string {
	switch p := b.Prediction; {
	case p != nil:
		return "predict(" + strings.Repeat("-", p.Right) + "x" + strings.Repeat("-", len(p.Options)-p.Right-1) + ")"
	case b.Run != nil:
		return "run"
	case b.Placement:
		return "placement"
	}
	return "prose"
}

func (s Step) translated(t Step, mistakes *Mistakes) Step {
	for i := range t.Body {
		t.Body[i].Run = s.Body[i].Run
	}
	for i := range t.Goals {
		t.Goals[i].conditions = s.Goals[i].conditions
	}
	t.Setup, t.Solution, t.Wrong = s.Setup, s.Solution, s.Wrong
	t.causes = translateSteps(s.causes, t.causes, t.Line, mistakes)
	return t
}

// Template returns a lesson's text without its commands and conditions: what a translator starts from.
func Template(text string) (string, error) {
	if _, err := Parse(text); err != nil {
		return "", err
	}
	var parts []string
	pieces, _ := scan(text)
	for _, p := range pieces {
		switch p.kind {
		case "setup", "solution", "wrong":
		case "":
			parts = append(parts, strings.Trim(p.text, "\n"))
		case "#", "##", "###":
			parts = append(parts, p.kind+" "+p.text)
		case "run", "placement":
			parts = append(parts, fenced(p.kind, ""))
		case "goal":
			isCondition := func(line string) bool { return !strings.HasPrefix(strings.TrimSpace(line), "- ") }
			parts = append(parts, fenced(p.kind, strings.Join(slices.DeleteFunc(strings.Split(p.text, "\n"), isCondition), "\n")))
		default:
			parts = append(parts, fenced(p.kind, p.text))
		}
	}
	return strings.Join(parts, "\n\n") + "\n", nil
}

// fenced puts text in a block, with a fence that nothing in it can close.
func fenced(kind, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return strings.TrimSuffix(fence+kind+"\n"+text, "\n") + "\n" + fence
}
