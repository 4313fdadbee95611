package share

import (
	"strconv"
	"time"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/ui/lines"
	"github.com/slotlab/slotlab/ui/player"
)

// draft is the run that is about to be shared.
type draft struct {
	// moment is the run as the page had it, and run what the user has made of it.
	moment, run scenario.Run
	// text is the script in the editor, and mistake what is wrong with it.
	text    string
	mistake error
	// proven says that run has its times and digest, as moment has. Otherwise a rehearsal finds them.
	proven     bool
	rehearsal  *player.Rehearsal
	transcript *scenario.Script
	edited     time.Time

	link    string
	linkErr error
	// lesson says that the link is a lesson's address, and that there is no run.
	lesson bool
}

func newDraft(run scenario.Run) *draft {
	d := &draft{moment: run, run: run, proven: true}
	d.writeText()
	return d
}

// writeText leaves out the title, which has a field of its own, and the digest, which an edit would spoil.
func (d *draft) writeText() {
	run := d.run
	run.Title, run.Digest = "", 0
	d.text = run.Text()
}

func (d *draft) setTitle(title string) {
	d.run.Title = title
	d.touch()
}

func (d *draft) setCaption(i int, caption string) {
	if d.mistake == nil && i < len(d.run.Inputs) {
		d.run.Inputs[i].Caption = caption
		d.writeText()
		d.touch()
	}
}

func (d *draft) setText(text string) {
	script, err := scenario.Parse(text)
	if d.text, d.mistake, d.proven = text, err, false; err == nil {
		script.Title, script.Digest = d.run.Title, d.moment.Digest
		d.run, d.proven = script.Run, script.SameActions(d.moment) && script.Playhead == d.moment.Playhead
	}
	d.touch()
}

// touch drops all that was made of the run as it was.
func (d *draft) touch() {
	d.stop()
	d.transcript, d.link, d.linkErr, d.edited = nil, "", nil, time.Now()
}

func (d *draft) stop() {
	if d.rehearsal != nil {
		d.rehearsal.Stop()
		d.rehearsal = nil
	}
}

// rehearse does a frame's work on the times, the digest and the transcript.
func (d *draft) rehearse(p *player.Player) {
	if d.rehearsal == nil {
		script, err := scenario.Parse(scenario.Run{Seed: scenario.DefaultSeed, Title: d.run.Title}.Text() + d.text)
		if d.mistake = err; err != nil {
			return
		}
		d.rehearsal = p.Rehearse(script, nil)
	}
	if r := d.rehearsal; r.Advance() {
		d.stop()
		if d.mistake = r.Err; r.Err == nil {
			r.Run.Title = d.run.Title
			d.run, d.transcript, d.proven = r.Run, r.Transcript, true
		}
	}
}

func (d *draft) makeLink(site string) {
	if d.proven && d.link == "" && d.linkErr == nil {
		if d.link, d.linkErr = d.run.Link(site); d.linkErr != nil {
			d.link = ""
		}
	}
}

// secrets lists the lines of the editor that may hold a password.
func (d *draft) secrets() (numbers []string) {
	if script, err := scenario.Parse(d.text); err == nil {
		for i, in := range script.Inputs {
			if lines.HasPassword(in.Line) {
				numbers = append(numbers, strconv.Itoa(script.Steps[i].Line))
			}
		}
	}
	return numbers
}
