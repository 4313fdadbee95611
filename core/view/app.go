package view

import "github.com/slotlab/slotlab/core/clock"

// App is a background client and how it has fared.
type App struct {
	Name    string
	Running bool
	// Rate is its requests a second, and Writes the percentage of them that write.
	Rate, Writes int
	// Client and Spread are as given to `lab app start`.
	Client, Spread string
	Total          Outcomes
	// Seconds has one entry for each second of the last minute, oldest first.
	Seconds []Second
	// Load counts the requests sent to each node, ordered by name.
	Load []Load
}

// Outcomes counts how requests ended, and the redirects on the way.
type Outcomes struct{ OK, Redirects, Errors int }

// Second is the outcomes of the second that began At.
type Second struct {
	At clock.Time
	Outcomes
}

// Load is the requests that went to one node.
type Load struct {
	Node     string
	Requests int
}
