package svg

import (
	"strings"
	"unicode/utf8"

	g "maragu.dev/gomponents"
)

// Font is a size and a face.
type Font struct {
	Size       float64
	Mono, Bold bool
}

// Anchor says which part of a text stands at its position.
type Anchor string

// The anchors.
const (
	Start  Anchor = "start"
	Middle Anchor = "middle"
	End    Anchor = "end"
)

// Width estimates a text's width. Layout runs without a browser, and system fonts differ, so the
// figures are those of a wide face.
func (f Font) Width(text string) float64 {
	ems := 0.0
	for _, r := range text {
		ems += f.ems(r)
	}
	return ems * f.Size
}

func (f Font) ems(r rune) float64 {
	const firstWide, firstEmoji = 0x2600, 0x1F000
	ems := 0.62
	switch {
	case r >= firstEmoji:
		return 1.3
	case r >= firstWide, r >= 0x1100 && r < 0x1200:
		return 1.02
	case f.Mono:
		return 0.61
	case strings.ContainsRune(" .,:;!'’|·ijlI", r):
		ems = 0.31
	case strings.ContainsRune("frt()-", r):
		ems = 0.41
	case strings.ContainsRune("mwMW…→←%@жмшщыюфЖМШЩЫЮФ", r):
		ems = 0.96
	case r >= 'A' && r <= 'Z', r >= 'А' && r <= 'Я':
		ems = 0.72
	case r >= '0' && r <= '9', r >= utf8.RuneSelf:
		ems = 0.64
	}
	if f.Bold {
		return ems * 1.12
	}
	return ems
}

// Clip cuts text, with an ellipsis, so that it fits the width.
func (f Font) Clip(text string, width float64) string {
	if f.Width(text) <= width {
		return text
	}
	width -= f.Width("…")
	for i, r := range text {
		if width -= f.ems(r) * f.Size; width < 0 && i > 0 {
			return strings.TrimRight(text[:i], " ") + "…"
		} else if width < 0 {
			break
		}
	}
	return ""
}

// Fit returns the first of the wordings that fits the width, or else the last one, cut.
func (f Font) Fit(width float64, wordings ...string) string {
	for _, text := range wordings {
		if f.Width(text) <= width {
			return text
		}
	}
	return f.Clip(wordings[len(wordings)-1], width)
}

// Text is one line, centred on the height of p.
func (f Font) Text(class string, p Point, anchor Anchor, text string) g.Node {
	if text == "" {
		return nil
	}
	if f.Mono {
		class += " mono"
	}
	return g.El("text", Class(class), Attr("x", p.X), Attr("y", p.Y+f.Size*0.36), Attr("font-size", f.Size),
		g.If(f.Bold, g.Attr("font-weight", "600")), g.If(anchor != Start, g.Attr("text-anchor", string(anchor))), g.Text(text))
}
