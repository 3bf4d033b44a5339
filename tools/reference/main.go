// Command reference writes the tool reference to the file that it is given.
package main

import (
	"log"
	"os"

	"deskbridge/tools"
)

func main() {
	if err := os.WriteFile(os.Args[1], []byte(tools.Reference()), 0o644); err != nil {
		log.Fatal(err)
	}
}
