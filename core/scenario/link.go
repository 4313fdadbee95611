package scenario

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A link's fragment is "run", the format version, a dot, and the scenario's text packed by Pack.
const linkVersion = "1"

// Limits on a link, which is a stranger's input: its own length, and the bytes and lines of the text inside.
const (
	MaxLink      = 256 << 10
	MaxLinkText  = 2 << 20
	MaxLinkLines = 30_000
)

// Why a link does not open.
var (
	ErrNotALink     = errors.New("this is not a slotlab link")
	ErrLinkCutShort = errors.New("the link is cut short: ask for it again, or for the scenario as a file")
	ErrLinkDamaged  = errors.New("the link is damaged")
	ErrLinkTooLarge = errors.New("the link is too large: send the scenario as a file")
	ErrLinkTooNew   = errors.New("the link was made by a newer slotlab")
)

const (
	digits        = "0123456789"
	packedLetters = digits + "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_"
)

// Link returns the URL at which the playground at base plays the run.
func (r Run) Link(base string) (string, error) {
	packed, err := Pack(r.Text())
	base, _, _ = strings.Cut(base, "#")
	return base + "#run" + linkVersion + "." + packed, err
}

// ParseLink reads the run in a URL, or in its fragment alone (with the #).
func ParseLink(link string) (*Script, error) {
	if len(link) > 2*MaxLink {
		return nil, ErrLinkTooLarge
	}
	// Mail programs fold long lines.
	_, fragment, found := strings.Cut(strings.NewReplacer("\r", "", "\n", "").Replace(link), "#run")
	version := leading(fragment, digits)
	switch {
	case !found:
		return nil, ErrNotALink
	case version != linkVersion && version != "":
		return nil, ErrLinkTooNew
	}
	// After the packed text come options for the page, or the punctuation of a sentence.
	text, err := Unpack(leading(strings.TrimPrefix(fragment[len(version):], "."), packedLetters))
	if err != nil {
		return nil, err
	}
	script, err := Parse(text)
	if err != nil {
		return nil, errors.Join(ErrLinkDamaged, err)
	}
	script.Linked = true
	// Its exact times and digest would only clutter the transcript that it plays.
	for i := range script.Steps {
		script.Steps[i].Before = nil
	}
	if script.Seed != DefaultSeed && len(script.Steps) > 0 {
		script.Steps[0].Before = []string{fmt.Sprint("@ seed ", script.Seed)}
	}
	return script, nil
}

func leading(s, letters string) string { return s[:len(s)-len(strings.TrimLeft(s, letters))] }

// Pack turns text into characters that survive in a URL: zlib, then base64url.
func Pack(text string) (string, error) {
	var packed bytes.Buffer
	z, _ := zlib.NewWriterLevel(&packed, zlib.BestCompression) // the level is valid
	_, _ = io.WriteString(z, text)                             // memory does not fail
	_ = z.Close()
	packed.WriteByte(0) // ends the link in a letter: chat programs leave a final - or _ out of it
	if tooLarge(text) || base64.RawURLEncoding.EncodedLen(packed.Len()) > MaxLink {
		return "", ErrLinkTooLarge
	}
	return base64.RawURLEncoding.EncodeToString(packed.Bytes()), nil
}

// Unpack undoes Pack.
func Unpack(packed string) (string, error) {
	if len(packed) > MaxLink {
		return "", ErrLinkTooLarge
	}
	var text []byte
	z, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(z, MaxLinkText+1))
	}
	var corrupt base64.CorruptInputError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.As(err, &corrupt) && len(packed)%4 == 1:
		return "", ErrLinkCutShort
	case err != nil:
		return "", ErrLinkDamaged
	case tooLarge(string(text)):
		return "", ErrLinkTooLarge
	}
	return string(text), nil
}

func tooLarge(text string) bool {
	return len(text) > MaxLinkText || max(strings.Count(text, "\n"), strings.Count(text, "\r")) > MaxLinkLines
}
