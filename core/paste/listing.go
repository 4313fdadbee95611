package paste

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/bus"
	"github.com/slotlab/slotlab/core/cluster"
	"github.com/slotlab/slotlab/core/lazy"
	"github.com/slotlab/slotlab/core/order"
)

// ReadListing finds CLUSTER NODES output or a nodes.conf in pasted text. In the listing that it
// returns, every node has an address of its own or else the flag noaddr, and there are no handshakes.
// An error names the line that cannot be read.
func ReadListing(text string) (*cluster.Listing, []Note, error) {
	lines, refusal := splitLines(text)
	if refusal != nil {
		return nil, nil, errors.New(refusal.String())
	}
	l := &listingReader{ids: map[string]string{}}
	if err := l.read(unwrapQuotes(lines)); err != nil {
		return nil, nil, err
	}
	if len(l.views) == 0 {
		return nil, nil, errors.New("found no line of CLUSTER NODES or nodes.conf, such as: ID 10.0.0.1:6379@16379 master - 0 0 1 connected 0-5460")
	}
	listing, err := l.complete(l.newestView())
	order.Stable(l.notes, func(a, b Note) int { return a.Line - b.Line })
	return listing, l.notes, err
}

type listingReader struct {
	notes notes
	views []*nodeView
	// ids holds the IDs invented for shortened ones, and wholeIDs the ones that the text has in full.
	ids      map[string]string
	wholeIDs []string
	// width is the length of the longest line, at which the text may have been wrapped.
	width int
}

// nodeView is one node's listing, with the line that each entry came from.
type nodeView struct {
	cluster.Listing
	lines []int
	seen  map[string]bool
}

const flagList = `(?:(?:myself|master|slave|primary|replica|fail\??|handshake|noaddr|nofailover|noflags),?)+`

var (
	wholeID    = lazy.Regexp(`\b[\da-f]{40}\b`)
	entryStart = lazy.Regexp(`(?i)^\s*(?:[\da-f]{40}\s+\S*:|\S+\s+\S+\s+` + flagList + `\s+\S+\s+\d+\s)`)
	// innerStart finds entries that do not begin their line: line ends were lost, or a log put a prefix there.
	innerStart  = lazy.Regexp(`(?i)[\da-f]{40}\s+\S*:\d\S*\s+` + flagList + `\s`)
	quoteMarks  = lazy.Regexp(`^\s*(?:(?:>|&gt;) ?)+`)
	decorations = strings.NewReplacer(`\r`, "", `\n`, "\n", `"`, "", "“", "", "”", "", "`", "", "&gt;", ">", "&lt;", "<", "&nbsp;", " ",
		"\u00a0", " ", "\u3000", " ", "\u200b", "", "\ufeff", "", "–", "-", "—", "-", "‑", "-")
	slotText = lazy.Regexp(`(?i)^[\da-f\s\[\]<>-]*[\d\]][\da-f\s\[\]<>-]*$`)
	ellipsis = lazy.Regexp(`^\s*[\[(]?(?:\.{3,}|…+)`)
)

func startsEntry(text string) bool { return entryStart().MatchString(text) }

// unwrapQuotes removes what redis-cli, Markdown and web pages put around a listing, and blank lines.
func unwrapQuotes(lines []line) (plain []line) {
	for _, l := range lines {
		if fence().MatchString(l.text) {
			continue
		}
		for text := range strings.SplitSeq(decorations.Replace(quoteMarks().ReplaceAllString(l.text, "")), "\n") {
			starts := innerStart().FindAllStringIndex(text, -1)
			if len(starts) > 0 && strings.TrimSpace(text[:starts[0][0]]) != "" || len(starts) > 1 {
				for i, start := range starts {
					end := len(text)
					if i+1 < len(starts) {
						end = starts[i+1][0]
					}
					plain = append(plain, line{l.number, text[start[0]:end]})
				}
			} else if strings.TrimSpace(text) != "" {
				plain = append(plain, line{l.number, text})
			}
		}
	}
	return plain
}

func (l *listingReader) read(lines []line) error {
	for _, each := range lines {
		if startsEntry(each.text) {
			l.width = max(l.width, len(strings.TrimSpace(each.text)))
			l.wholeIDs = append(l.wholeIDs, wholeID().FindString(strings.ToLower(strings.Fields(each.text)[0])))
		}
	}
	for len(lines) > 0 {
		first, taken, err := lines[0], 1, error(nil)
		switch words := strings.Fields(strings.ToLower(first.text)); {
		case startsEntry(first.text):
			taken, err = l.readEntry(lines)
		case len(l.views) > 0 && words[0] == "vars":
			err = l.readVars(words)
		case len(l.views) > 0 && ellipsis().MatchString(first.text):
			l.notes.once(CutShort, first.number, "", "")
		case slices.Contains(words, "connected") && len(words) > 5 && strings.Contains(first.text, " 0 "):
			err = errors.New("this looks like a node's line, but does not start with its ID, address and flags")
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", first.number, err)
		}
		lines = lines[taken:]
	}
	return nil
}

func (l *listingReader) readVars(words []string) error {
	vars, err := cluster.ParseListing(strings.ReplaceAll(strings.ReplaceAll(strings.Join(words, " "), "epoch", "Epoch"), "vote", "Vote"))
	if err != nil {
		return errors.Unwrap(err)
	}
	v := l.views[len(l.views)-1]
	v.CurrentEpoch, v.LastVoteEpoch = vars.CurrentEpoch, vars.LastVoteEpoch
	return nil
}

var linkState = lazy.Regexp(`(?i)connected`)

// readEntry reads the node that starts at the first line, and returns how many lines it takes.
func (l *listingReader) readEntry(lines []line) (taken int, err error) {
	margin := indentation().FindString(lines[0].text)
	var pieces []string
	width := l.width
	for whole := false; len(pieces) < len(lines); {
		text := lines[len(pieces)].text
		if len(pieces) > 0 && (startsEntry(text) || whole && !slotText().MatchString(text) || !whole && len(pieces) > 8) {
			break
		}
		pieces = append(pieces, strings.TrimRight(withoutMargin(text, margin), " \t"))
		width = max(width, len(pieces[len(pieces)-1]))
		whole = whole || linkState().MatchString(strings.Join(pieces, ""))
	}
	number := lines[0].number
	e, err := l.parseEntry(rejoin(pieces, width), number)
	if err != nil {
		if e, err = l.parseEntry(rejoin(pieces, -1), number); err != nil {
			return 0, err
		}
	}
	if len(pieces) > 1 {
		l.notes.once(Rejoined, number, "", "")
	}
	return len(pieces), l.add(e, number)
}

// rejoin puts a wrapped line together. A piece that is as wide as the text was cut wherever the width
// ran out, even inside a number; a shorter one was cut at a space.
func rejoin(pieces []string, width int) string {
	var whole strings.Builder
	for _, piece := range pieces {
		if whole.WriteString(piece); len(piece) != width {
			whole.WriteByte(' ')
		}
	}
	return whole.String()
}

var (
	valkeyRoles = strings.NewReplacer("primary", "master", "replica", "slave")
	addressPort = lazy.Regexp(`:\d+(?:[@,]|$)`)
)

func (l *listingReader) parseEntry(text string, number int) (cluster.Entry, error) {
	fields := strings.Fields(strings.ToLower(text))
	if len(fields) > 8 && ellipsis().MatchString(fields[len(fields)-1]) {
		l.notes.once(CutShort, number, "", "")
		fields = fields[:len(fields)-1]
	}
	if len(fields) >= 8 {
		fields[0], fields[2] = l.wholeIDFor(fields[0], number), valkeyRoles.Replace(fields[2])
		if !addressPort().MatchString(fields[1]) {
			fields[1] = "<" + strings.NewReplacer(",", "", "@", "").Replace(fields[1]) + ">:6379"
		}
		if fields[3] != "-" {
			fields[3] = l.wholeIDFor(fields[3], number)
		}
	}
	return cluster.ParseEntry(strings.Join(fields, " "))
}

// add starts a new view when a node, or a second "myself", shows that another listing has begun.
func (l *listingReader) add(e cluster.Entry, number int) error {
	keys := []string{e.ID}
	if e.Flags.Has(bus.Myself) {
		keys = append(keys, "myself")
	}
	if len(l.views) == 0 || slices.ContainsFunc(keys, func(key string) bool { return l.views[len(l.views)-1].seen[key] }) {
		l.views = append(l.views, &nodeView{seen: map[string]bool{}})
	}
	v := l.views[len(l.views)-1]
	for _, key := range keys {
		v.seen[key] = true
	}
	v.Nodes, v.lines = append(v.Nodes, e), append(v.lines, number)
	if v.CurrentEpoch = max(v.CurrentEpoch, e.ConfigEpoch); len(v.Nodes) > cluster.MaxNodes {
		return fmt.Errorf("more than %d nodes", cluster.MaxNodes)
	}
	return nil
}

// newestView picks the listing with the highest epoch, whose claims the others would give way to.
func (l *listingReader) newestView() *nodeView {
	best := l.views[0]
	for _, v := range l.views {
		if v.CurrentEpoch > best.CurrentEpoch || v.CurrentEpoch == best.CurrentEpoch && len(v.Nodes) > len(best.Nodes) {
			best = v
		}
	}
	if len(l.views) > 1 {
		owner := &best.Nodes[0]
		if myself := best.Myself(); myself != nil {
			owner = myself
		}
		l.notes.add(SeveralViews, best.lines[0], strconv.Itoa(len(l.views)), owner.Addr())
	}
	return best
}
