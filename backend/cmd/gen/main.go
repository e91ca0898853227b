// Command gen writes the files that are generated from the operations. Run it in the repository's root.
package main

import (
	"context"
	"log"
	"os"

	"github.com/cairn-app/cairn/backend/core"
	"github.com/cairn-app/cairn/backend/tsgen"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	dir, err := os.MkdirTemp("", "cairn-gen")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	workspace, err := core.Open(context.Background(), dir)
	if err != nil {
		return err
	}
	defer workspace.Close()
	return os.WriteFile("frontend/src/api/api.gen.ts", []byte(tsgen.Generate(workspace.Ops)), 0o644)
}
