package lesson

import (
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	markdown "github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	g "maragu.dev/gomponents"

	"github.com/slotlab/slotlab/core/lazy"
)

// Prose is Markdown. Raw HTML in it stays text, an image gives way to its description, and a link
// leads only to a web address or a glossary term, as [slots](term:slot) does.
type Prose string

// TermView draws a use of the glossary term with this ID. If it is nil, the label stands alone.
type TermView func(id string, label g.Node) g.Node

// HTML renders paragraphs, lists, tables and code. It parses the text anew, so keep the result.
func (p Prose) HTML(term TermView) g.Node {
	r := renderer{[]byte(p), term}
	return r.children(proseParser().Parse(text.NewReader(r.source)), 0)
}

// Inline renders one line, such as a label or an option, without a paragraph around it.
func (p Prose) Inline(term TermView) g.Node {
	r := renderer{[]byte(p), term}
	if first := proseParser().Parse(text.NewReader(r.source)).FirstChild(); first != nil && first.Kind() == ast.KindParagraph {
		return r.children(first, 0)
	}
	return g.Text(string(p))
}

// proseParser is CommonMark with tables, and without the parsers that would recognise HTML.
var proseParser = sync.OnceValue(func() markdown.Parser {
	return markdown.NewParser(
		markdown.WithBlockParsers(inOrder(markdown.NewThematicBreakParser(), markdown.NewListParser(), markdown.NewListItemParser(),
			markdown.NewCodeBlockParser(), markdown.NewATXHeadingParser(), markdown.NewFencedCodeBlockParser(),
			markdown.NewBlockquoteParser(), markdown.NewParagraphParser())...),
		markdown.WithInlineParsers(inOrder(markdown.NewCodeSpanParser(), markdown.NewLinkParser(), markdown.NewEmphasisParser())...),
		markdown.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 0)))
})

func inOrder[Parser any](parsers ...Parser) (ordered []util.PrioritizedValue) {
	for i, p := range parsers {
		ordered = append(ordered, util.Prioritized(p, i))
	}
	return ordered
}

// renderer builds elements, which escape their text, so nothing in the source can become markup.
type renderer struct {
	source []byte
	term   TermView
}

var (
	elements = map[ast.NodeKind]string{ast.KindParagraph: "p", ast.KindListItem: "li", ast.KindBlockquote: "blockquote",
		ast.KindHeading: "h4", ast.KindThematicBreak: "hr", ast.KindCodeSpan: "code",
		table.KindTable: "table", table.KindTableHeader: "tr", table.KindTableRow: "tr", table.KindTableCell: "td"}
	webAddress = lazy.Regexp(`^(?i)https?://`)
	// The full table of entities would add to every download.
	entities = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "&quot;", `"`, "&nbsp;", "\u00a0")
)

func (r renderer) children(n ast.Node, depth int) (group g.Group) {
	for child := n.FirstChild(); child != nil && depth < 4*MaxNesting; child = child.NextSibling() {
		group = append(group, r.node(child, r.children(child, depth+1)))
	}
	return group
}

func (r renderer) node(n ast.Node, inside g.Group) g.Node {
	switch n := n.(type) {
	case *ast.Text:
		return r.text(n)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return g.El("pre", g.El("code", g.Text(string(n.Lines().Value(r.source)))))
	case *ast.Emphasis:
		return g.El([]string{"em", "strong"}[n.Level-1], inside)
	case *ast.Link:
		return r.link(string(n.Destination), inside)
	case *ast.List:
		if n.IsOrdered() {
			return g.El("ol", g.Attr("start", strconv.Itoa(n.Start)), inside)
		}
		return g.El("ul", inside)
	}
	if n.Parent().Kind() == table.KindTableHeader {
		return g.El("th", inside)
	}
	if element := elements[n.Kind()]; element != "" {
		return g.El(element, inside)
	}
	return inside
}

func (r renderer) text(n *ast.Text) g.Node {
	value := string(n.Value(r.source))
	if !n.IsRaw() {
		value = entities.Replace(string(util.UnescapePunctuations([]byte(value))))
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		value += "\n"
	}
	return g.Text(value)
}

func (r renderer) link(target string, label g.Group) g.Node {
	if id, ok := strings.CutPrefix(target, "term:"); ok && r.term != nil {
		return r.term(id, label)
	}
	if webAddress().MatchString(target) {
		return g.El("a", g.Attr("href", target), g.Attr("target", "_blank"), g.Attr("rel", "noopener noreferrer"), label)
	}
	return label
}
