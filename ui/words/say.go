package words

import (
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	"maragu.dev/gomponents/html"
)

// Say returns a message as plain text. The arguments are pairs: a placeholder's name, and its value.
func (c *Catalog) Say(key string, pairs ...string) string {
	return fill(strings.ReplaceAll(c.find(key), "`", ""), pairs)
}

// Count is Say in the plural form for n, which fills {n}.
func (c *Catalog) Count(key string, n int, pairs ...string) string {
	return c.Say(c.plural(key, n), append([]string{"n", c.Number(n)}, pairs...)...)
}

// Rich is Say with the message's code set as code. Values always stay text.
func (c *Catalog) Rich(key string, pairs ...string) g.Node {
	var parts g.Group
	for i, part := range strings.Split(c.find(key), "`") {
		text := g.Text(fill(part, pairs))
		if i%2 == 1 {
			text = html.Code(text)
		}
		parts = append(parts, text)
	}
	return parts
}

// fill leaves braces that name no value alone, since hash tags are written in them too.
func fill(message string, pairs []string) string {
	if len(pairs) == 0 {
		return message
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(message, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name, after, _ := strings.Cut(rest, "}")
		if value, ok := lookUp(pairs, name); ok {
			out.WriteString(value)
			message = after
		} else {
			out.WriteByte('{')
			message = rest
		}
	}
}

func lookUp(pairs []string, name string) (string, bool) {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i] == name {
			return pairs[i+1], true
		}
	}
	return "", false
}

// plural returns the key of the form that goes with n.
func (c *Catalog) plural(key string, n int) string {
	c = c.orEnglish()
	for _, form := range []string{pluralForm(c.language, n), "other"} {
		if _, ok := c.messages[key+"."+form]; ok {
			return key + "." + form
		}
	}
	return key + "." + pluralForm("en", n)
}

// pluralForm follows the Unicode CLDR rules for whole numbers.
func pluralForm(language string, n int) string {
	units, tens := n%10, n%100
	switch language, _, _ = strings.Cut(language, "-"); {
	case language == "zh" || language == "ko":
		return "other"
	case language == "ru" && units == 1 && tens != 11:
		return "one"
	case language == "ru" && units >= 2 && units <= 4 && (tens < 12 || tens > 14):
		return "few"
	case language == "ru":
		return "many"
	case n == 1:
		return "one"
	case language == "ro" && (n == 0 || tens >= 1 && tens <= 19):
		return "few"
	}
	return "other"
}

// Number writes a quantity, with its thousands set apart.
func (c *Catalog) Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + c.Say("words.thousands", "space", "\u00a0") + digits[i:]
	}
	return digits
}

// Duration writes a length of time, in milliseconds below a second.
func (c *Catalog) Duration(d time.Duration) string {
	unit, key := time.Second, "words.seconds"
	if d < time.Second {
		unit, key = time.Millisecond, "words.milliseconds"
	}
	n := strings.TrimSuffix(strconv.FormatFloat(float64(d)/float64(unit), 'f', 1, 64), ".0")
	return c.Say(key, "n", strings.Replace(n, ".", c.Say("words.point"), 1))
}

// Name returns what a node, terminal or app is called on the screen: ":7000", "Terminal 1", "app 1".
func (c *Catalog) Name(actor string) string {
	if port, ok := strings.CutPrefix(actor, "127.0.0.1:"); ok {
		return ":" + port
	}
	if kind := strings.TrimRight(actor, "0123456789"); kind != actor && (kind == "term" || kind == "app" || kind == "click" || kind == "client") {
		return c.Say("words."+kind, "n", actor[len(kind):])
	}
	return actor
}

// Names lists actors, and counts those past the first few.
func (c *Catalog) Names(actors []string) string {
	names := make([]string, len(actors))
	for i, actor := range actors {
		names[i] = c.Name(actor)
	}
	return c.List(names)
}

// List joins items as a sentence would, and counts those past the first few.
func (c *Catalog) List(items []string) string {
	const most = 4
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	first, last := items[:len(items)-1], items[len(items)-1]
	if len(items) > most {
		first, last = items[:most-1], c.Count("words.more", len(items)-most+1)
	}
	return c.Say("words.and", "first", strings.Join(first, c.Say("words.comma", "space", " ")), "last", last)
}
