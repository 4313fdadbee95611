package shell

import "time"

// Past one of these limits, the command line ends with a message that names it.
const (
	// MaxBraceWords bounds what the braces of one word expand to, and MaxBraces their number.
	MaxBraceWords = 200_000
	MaxBraces     = 100
	// MaxWords and MaxExpansionBytes bound the expanded words of one command.
	MaxWords          = 1_100_000
	MaxExpansionBytes = 16 << 20
	// MaxPatternWork bounds the length of a text times that of a pattern that an expansion matches it with.
	MaxPatternWork = 10_000_000
	// MaxVariables and MaxVariableBytes bound the variables and functions of one shell, all together.
	MaxVariables     = 1000
	MaxVariableBytes = 16 << 20
	// MaxDepth bounds how deep statements, functions, scripts and substitutions may run inside each other.
	MaxDepth = 200
	// MaxProcesses bounds the jobs, parts of pipelines and servers of all terminals.
	MaxProcesses = 2500
	// MaxOutputBytes bounds what a terminal prints between two inputs.
	MaxOutputBytes = 8 << 20
)

const (
	shellName = "bash"
	// statementCost is the virtual time that each statement takes, so that no loop holds the scheduler.
	statementCost = 20 * time.Microsecond
	// statementSteps is how much matching or sorting counts as another statement.
	statementSteps = 100_000
	pipeBytes      = 64 << 10
)
