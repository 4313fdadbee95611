package main

// onDemand returns the files that the page fetches when it needs them, by the names that it gives to
// Browser.Fetch. A name has an extension and no folder.
func onDemand() (site, error) {
	return site{}, nil
}
