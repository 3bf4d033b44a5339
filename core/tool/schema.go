package tool

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// schemaFor derives the input schema. It panics on a mistake in the struct, which any test of the tool then shows.
func schemaFor[Args any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err)
	}
	applyTags(schema, reflect.TypeFor[Args]())
	return schema
}

func applyTags(schema *jsonschema.Schema, goType reflect.Type) {
	// The library allows null for a slice or pointer. Several model APIs refuse such a union of types.
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	switch goType.Kind() {
	case reflect.Pointer:
		applyTags(schema, goType.Elem())
	case reflect.Slice:
		applyTags(schema.Items, goType.Elem())
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(goType) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property, ok := schema.Properties[name]; ok {
				applyTags(property, field.Type)
				constrain(property, field.Tag)
			}
		}
	}
}

func constrain(property *jsonschema.Schema, tag reflect.StructTag) {
	if values, ok := tag.Lookup("enum"); ok {
		for value := range strings.SplitSeq(values, ",") {
			property.Enum = append(property.Enum, value)
		}
	}
	if value, ok := tag.Lookup("default"); ok {
		if property.Type == "string" {
			value = strconv.Quote(value)
		}
		property.Default = json.RawMessage(value)
	}
	least, most := bound(tag, "min"), bound(tag, "max")
	switch property.Type {
	case "string":
		property.MinLength, property.MaxLength = least, most
	case "array":
		property.MinItems, property.MaxItems = least, most
	default:
		property.Minimum, property.Maximum = asFloat(least), asFloat(most)
	}
}

func bound(tag reflect.StructTag, key string) *int {
	text, ok := tag.Lookup(key)
	if !ok {
		return nil
	}
	value, err := strconv.Atoi(text)
	if err != nil {
		panic(fmt.Errorf("tag %q: %w", tag, err))
	}
	return &value
}

func asFloat(value *int) *float64 {
	if value == nil {
		return nil
	}
	return new(float64(*value))
}

// BriefSchema is the schema less what a model need not pay to read. Calls are still checked against the whole.
func (t *Tool) BriefSchema() *jsonschema.Schema {
	brief := t.Schema.CloneSchemas()
	abridge(brief, nil)
	return brief
}

func abridge(schema, outer *jsonschema.Schema) {
	schema.AdditionalProperties, schema.MinLength, schema.Minimum = nil, nil, nil
	if schema.Items != nil {
		abridge(schema.Items, outer)
	}
	for name, property := range schema.Properties {
		if outer != nil && outer.Properties[name] != nil {
			property.Description = "" // said already
		}
		abridge(property, schema)
	}
}
