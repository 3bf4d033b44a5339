// Command reference writes the tool reference and the snapshot of tools/list to the two files that it is given.
package main

import (
	"log"
	"os"

	"deskbridge/tools"
)

func main() {
	for i, content := range []string{tools.Reference(), tools.Snapshot()} {
		if err := os.WriteFile(os.Args[1+i], []byte(content), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
