package trace

// reportEvery is how much of a Budget is spent between two reports.
const reportEvery = 4096

// Work reports some steps of long work to whoever watches.
func (s Source) Work(steps int) {
	if s.Tracer != nil && s.Tracer.Working != nil {
		s.Tracer.Working(steps)
	}
}

// Budget counts down the work of a tight loop, and reports it now and then.
type Budget struct {
	Left int

	next int
	to   Source
}

// Budget returns one of so many steps.
func (s Source) Budget(steps int) Budget {
	return Budget{Left: steps, next: max(0, steps-reportEvery), to: s}
}

// Spend reports whether the budget had room for the steps.
func (b *Budget) Spend(steps int) bool {
	b.Left -= steps
	return b.Left >= b.next || b.report()
}

func (b *Budget) report() bool {
	if b.Left < 0 {
		return false
	}
	b.to.Work(b.next + reportEvery - b.Left)
	b.next = max(0, b.Left-reportEvery)
	return true
}
