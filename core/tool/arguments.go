package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"deskbridge/core/text"
)

// schemaPath is how the library names each schema on the way to a mistake.
var schemaPath = regexp.MustCompile(`^(?:validating (\S+): )+`)

// decoderFor checks arguments against the schema, fills in its defaults and stores them in a struct.
func decoderFor(schema *jsonschema.Schema) func(arguments json.RawMessage, into any) error {
	resolve := sync.OnceValues(func() (*jsonschema.Resolved, error) {
		return schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	})
	return func(arguments json.RawMessage, into any) error {
		resolved, err := resolve()
		if err != nil {
			return err
		}
		var values map[string]any
		if len(arguments) > 0 && json.Unmarshal(arguments, &values) != nil {
			return badArguments(schema, errors.New("they must be a JSON object"))
		}
		if values == nil {
			values = map[string]any{}
		}
		// Models send null for an argument that they mean to leave out.
		maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
		if err := errors.Join(resolved.ApplyDefaults(&values), resolved.Validate(values)); err != nil {
			return badArguments(schema, err)
		}
		complete, err := json.Marshal(values)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(complete, into); err != nil {
			return badArguments(schema, err)
		}
		return nil
	}
}

func badArguments(schema *jsonschema.Schema, cause error) error {
	reason := cause.Error()
	if match := schemaPath.FindStringSubmatch(reason); match != nil {
		reason = reason[len(match[0]):]
		if name := strings.ReplaceAll(match[1], "/properties", ""); name != "root" {
			reason = strings.TrimPrefix(name, "/") + ": " + reason
		}
	}
	names := slices.Clone(schema.PropertyOrder)
	for i, name := range names {
		if slices.Contains(schema.Required, name) {
			names[i] += " (required)"
		}
	}
	if len(names) == 0 {
		names = []string{"no arguments"}
	}
	return fmt.Errorf("bad arguments: %s. This tool takes %s", text.ElideMiddle(reason, 300), strings.Join(names, ", "))
}
