package stories

// Names lists what the action "story" can tell.
func Names() (names []string) {
	for _, s := range all {
		names = append(names, s.name)
	}
	return names
}
