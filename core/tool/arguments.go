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

// outOfBounds matches the library's complaint that, say, "0/1 is less than 1.000000".
var outOfBounds = regexp.MustCompile(`(?:/1)?( is \w+ than -?\d+)\.000000$`)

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
		dropNulls(values)
		if err := errors.Join(resolved.ApplyDefaults(&values), resolved.Validate(values)); err != nil {
			return badArguments(schema, err)
		}
		complete, err := json.Marshal(values)
		if err != nil {
			return err
		}
		// Only a number can suit the schema and not the struct.
		err = json.Unmarshal(complete, into)
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return badArguments(schema, fmt.Errorf("%s is out of range", mismatch.Field))
		}
		return err
	}
}

// dropNulls is for models, which send null for an argument that they mean to leave out.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, member any) bool { return member == nil })
		for _, member := range value {
			dropNulls(member)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

func badArguments(schema *jsonschema.Schema, cause error) error {
	reason := outOfBounds.ReplaceAllString(cause.Error(), "$1")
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
