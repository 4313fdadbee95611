package study

import (
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/browser"
)

// stored starts the name of each step's work. With a text of its own for each, two tabs lose nothing.
const stored = "work-1/"

// Progress is the latest work on each step that has been finished.
type Progress struct {
	store   browser.Store
	works   map[string]Work
	version int
}

// NewProgress starts to read what the store has.
func NewProgress(store browser.Store) *Progress {
	p := &Progress{store: store, works: map[string]Work{}}
	p.Refresh()
	return p
}

// Refresh takes up what other tabs have finished.
func (p *Progress) Refresh() {
	p.store.List(stored, func(texts []browser.Text) {
		p.version++
		for _, text := range texts {
			if w, err := ParseWork(text.Text); err == nil {
				p.works[w.Name()] = w
			}
		}
	})
}

// Keep records a finished step.
func (p *Progress) Keep(w Work) {
	p.works[w.Name()] = w
	p.store.Update(stored+w.Name(), func(string) string { return w.Text() })
}

// Work returns how a step was finished, if it was.
func (p *Progress) Work(l *lesson.Lesson, step int) (w Work, done bool) {
	w, done = p.works[Work{Lesson: l.ID, Step: l.Steps[step].ID}.Name()]
	return w, done
}

// Left returns the positions of the steps that are not finished.
func (p *Progress) Left(l *lesson.Lesson) (steps []int) {
	for i := range l.Steps {
		if _, done := p.Work(l, i); !done {
			steps = append(steps, i)
		}
	}
	return steps
}

// Started reports whether any step of any lesson has been finished.
func (p *Progress) Started() bool { return len(p.works) > 0 }

// Version changes when the store has answered.
func (p *Progress) Version() int { return p.version }
