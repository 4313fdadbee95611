package share

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/boombuler/barcode/qr"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// quietZone is the margin that a scanner needs, in modules.
const quietZone = 4

// qrCode is a link as a picture. Its path is empty if the link is too long for one.
type qrCode struct {
	link, path string
	size       int
	large      bool
}

func (c *qrCode) draw(link string) {
	c.link, c.path = link, ""
	code, err := qr.Encode(link, qr.L, qr.Unicode)
	if err != nil || link == "" {
		return
	}
	c.size = code.Bounds().Dx()
	var path strings.Builder
	for y := range c.size {
		for x := 0; x < c.size; x++ {
			start := x
			for x < c.size && code.At(x, y) == color.Black {
				x++
			}
			if x > start {
				fmt.Fprintf(&path, "M%d %dh%dv1H%[1]dz", start, y, x-start)
			}
		}
	}
	c.path = path.String()
}

func (c *qrCode) render() g.Node {
	side := c.size + 2*quietZone
	return g.El("svg", g.Attr("viewBox", fmt.Sprint(-quietZone, -quietZone, side, side)), h.Aria("hidden", "true"), g.El("path", g.Attr("d", c.path)))
}

// showQR opens a dialog with nothing but a link's code.
func (s *share) showQR(link string) {
	var code qrCode
	code.draw(link)
	s.OpenDialog(s.Words.Say("share.qr-code"), func() g.Node {
		if code.path == "" {
			return h.P(s.say("no-qr"))
		}
		return h.Div(h.Class("share"), h.Data("large", ""), h.Div(h.Class("qr"), code.render()))
	})
}
