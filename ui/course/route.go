package course

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/scenario"
	"github.com/slotlab/slotlab/lessons/lesson"
	"github.com/slotlab/slotlab/ui/visit"
)

// The fragments of the course are:
//
//	course                        the map
//	lesson=ID[/STEP[/SEED]]       a step, or else the first that is not done
//	lesson=1.PACKED[/STEP[/SEED]] the same in a lesson that the link itself holds
//	handin=1.PACKED               a learner's work
const linkFormat = "1."

// maxSeed keeps the seed of a drill short enough to be read out to a class.
const maxSeed = 10_000

func (c *course) mountRoutes() {
	c.Route("course", func(string) {
		c.leave()
		c.whenLoaded(func() { c.show(mapPage) })
	})
	c.Route("lesson", func(value string) { c.whenLoaded(func() { c.visitLesson(value) }) })
	c.Route("handin", func(value string) { c.whenLoaded(func() { c.visitHandIn(value) }) })
	c.on("lesson", func(value string) { c.visitLesson(value); c.Focus("#course-title") })
	c.on("visit", func(string) { c.close() })
	c.onStep("leave", func(*reading, int) { c.close() })
	c.onStep("start-over", func(*reading, int) {
		c.close()
		c.SetRoute("")
		c.Do("start-over", "") // again, now that the lesson's lens is off
	})
}

func (c *course) visitLesson(value string) {
	name, rest, _ := strings.Cut(value, "/")
	stepID, digits, _ := strings.Cut(rest, "/")
	l, source, ok := c.find(name)
	if !ok {
		return
	}
	step := l.Index(stepID)
	if left := c.progress.Left(l); step < 0 && len(left) > 0 {
		step = left[0]
	}
	seed, _ := strconv.ParseUint(digits, 10, 64)
	if l.Drill() {
		seed = cmp.Or(seed, 1+rand.Uint64N(maxSeed))
	}
	c.read(newReading(l, source, max(step, 0), cmp.Or(seed, scenario.DefaultSeed)))
}

// find returns the lesson that a link names or holds. If there is none, it has said why.
func (c *course) find(name string) (l *lesson.Lesson, source string, ok bool) {
	if !strings.Contains(name, ".") || name[0] > '9' {
		return c.lookUp(strings.TrimRight(name, ".,;)"), "")
	}
	packed, err := packedIn(name)
	if err == nil {
		source, err = scenario.Unpack(packed)
	}
	if err != nil {
		c.refuse(err)
		return nil, "", false
	}
	return c.lookUp("", source)
}

func (c *course) lookUp(id, source string) (*lesson.Lesson, string, bool) {
	l := c.shelf.course.Lesson(id)
	if source != "" {
		l, _ = guest(source)
	}
	if l != nil {
		return l, source, true
	}
	if c.leave(); source != "" {
		c.edit(source)
	} else {
		c.show(mapPage)
		c.Notify(g.Text(c.say("unknown")))
	}
	return nil, "", false
}

// packedIn leaves out the punctuation of the sentence that the link stood in.
func packedIn(value string) (string, error) {
	packed, ok := strings.CutPrefix(value, linkFormat)
	if !ok {
		return "", scenario.ErrLinkTooNew
	}
	return strings.TrimRight(packed, ".,;:!?)"), nil
}

func (c *course) refuse(err error) {
	c.leave()
	c.Do("refuse", visit.Refusal(c.Words, err))
}

// lessonName returns what stands for a lesson in a link.
func lessonName(id, source string) (string, error) {
	if source == "" {
		return id, nil
	}
	packed, err := scenario.Pack(source)
	return linkFormat + packed, err
}

func (r *reading) route() string {
	name, _ := lessonName(r.lesson.ID, r.source) // no lesson within lesson.MaxSize is too large, unless it is noise
	route := "lesson=" + name + "/" + r.step().ID
	if r.drill || r.seed != scenario.DefaultSeed {
		route += fmt.Sprint("/", r.seed)
	}
	return route
}
