// Package frontend holds the built interface, for the window and for `cairn serve`.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// Assets returns the interface's files. It lacks index.html in a build made without Node.
func Assets() fs.FS {
	assets, _ := fs.Sub(dist, "dist") // Fails only for a malformed name.
	return assets
}
