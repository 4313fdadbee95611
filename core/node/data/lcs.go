package data

import "github.com/slotlab/slotlab/core/command"

func lcs(c *call) {
	a, isString := lcsOperand(c, 1)
	b, alsoString := lcsOperand(c, 2)
	c.Require(isString && alsoString, "ERR The specified keys must contain string values")
	var wantLen, wantIndexes, withLen bool
	var minLen int64
	for i := 3; i < len(c.Args); i++ {
		switch {
		case c.Switch(i, "idx len withmatchlen", &wantIndexes, &wantLen, &withLen):
		case c.Option(i, "minmatchlen", 1):
			i++
			minLen = c.Int(i)
		default:
			c.Fail(command.ErrSyntax)
		}
	}
	c.Require(!wantLen || !wantIndexes, "ERR If you want both the length and indexes, please just use IDX.")
	if !c.Require((len(a)+1)*(len(b)+1)*4 <= c.Node.MaxBulk(), "ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len") {
		return
	}
	if !c.Afford(len(a) * len(b) / 8) {
		return
	}
	switch runs, total := commonRuns(a, b); {
	case wantIndexes:
		replyRuns(c, runs, total, minLen, withLen)
	case wantLen:
		c.Reply.Count(total)
	default:
		common := make([]byte, total)
		for _, r := range runs {
			total -= copy(common[total-r.len:], a[r.a:r.a+r.len])
		}
		c.Reply.Bulk(common)
	}
}

func lcsOperand(c *call, i int) (text []byte, isString bool) {
	if e := read(c, c.Args[i]); e != nil {
		return e.Text(), e.Collection() == nil
	}
	return nil, true
}

// run is a stretch of bytes that two strings share, with its start in each.
type run struct{ a, b, len int }

// commonRuns returns a longest common subsequence as runs, last first, and its length.
func commonRuns(a, b []byte) (runs []run, total int) {
	skipA := lcsChoices(a, b)
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; {
		switch cell := i*len(b) + j; {
		case a[i] == b[j]:
			if n := len(runs); n == 0 || runs[n-1].a != i+1 || runs[n-1].b != j+1 {
				runs = append(runs, run{})
			}
			runs[len(runs)-1] = run{i, j, runs[len(runs)-1].len + 1}
			i, j, total = i-1, j-1, total+1
		case skipA[cell/8]>>(cell%8)&1 != 0:
			i--
		default:
			j--
		}
	}
	return runs, total
}

// lcsChoices has a bit for each pair of positions: whether it is better to pass over a's byte than b's.
func lcsChoices(a, b []byte) []byte {
	skipA := make([]byte, len(a)*len(b)/8+1)
	above, here := make([]int32, len(b)+1), make([]int32, len(b)+1)
	for i := range a {
		for j := range b {
			if here[j+1] = max(above[j+1], here[j]); a[i] == b[j] {
				here[j+1] = above[j] + 1
			} else if cell := i*len(b) + j; above[j+1] > here[j] {
				skipA[cell/8] |= 1 << (cell % 8)
			}
		}
		above, here = here, above
	}
	return skipA
}

func replyRuns(c *call, runs []run, total int, minLen int64, withLen bool) {
	var long []run
	for _, r := range runs {
		if int64(r.len) >= minLen {
			long = append(long, r)
		}
	}
	c.Reply.Map(2)
	c.Reply.String("matches")
	c.Reply.Array(len(long))
	for _, r := range long {
		replyRun(c, r, withLen)
	}
	c.Reply.String("len")
	c.Reply.Count(total)
}

func replyRun(c *call, r run, withLen bool) {
	if withLen {
		c.Reply.Array(3)
		defer c.Reply.Count(r.len)
	} else {
		c.Reply.Array(2)
	}
	for _, start := range []int{r.a, r.b} {
		c.Reply.Array(2)
		c.Reply.Count(start)
		c.Reply.Count(start + r.len - 1)
	}
}
