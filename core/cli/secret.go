package cli

import (
	"slices"
	"strings"
)

// HasPassword reports whether a line typed at the prompt may hold a password, and so must not be
// saved. It judges bare words, so that a line with a quoting mistake is caught too.
func HasPassword(line string) bool {
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r <= ' ' || r == '"' || r == '\'' })
	if len(words) > 1 && strings.Trim(words[0], "+-0123456789") == "" {
		words = words[1:] // a repeat count
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
	}
	switch strings.Join(words[:min(len(words), 1)], "") {
	case "auth":
		return true
	case "hello", "migrate":
		return has("auth", "auth2")
	case "config":
		return has("set") && has("requirepass", "masterauth", "masteruser", "tls-key-file-pass", "tls-client-key-file-pass")
	case "acl":
		return has("setuser")
	case "redis-cli", "valkey-cli", "redis-server", "valkey-server":
		return has("-a", "-u", "--pass", "auth", "--requirepass", "--masterauth")
	}
	return false
}
