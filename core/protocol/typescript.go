package protocol

import (
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// TypeScript is the content of the extension's protocol.ts.
func TypeScript() string {
	g := generator{definitions: map[string]string{}, owners: map[string]reflect.Type{}}
	var out strings.Builder
	out.WriteString("// Code generated from core/protocol by `go generate ./...`. DO NOT EDIT.\n")
	for _, direction := range []Direction{coreRequests, coreNotifications, editorRequests} {
		fmt.Fprintf(&out, "\nexport interface %s {\n", direction)
		for _, method := range declared {
			if method.direction == direction {
				fmt.Fprintf(&out, "  '%s': { params: %s; result: %s };\n", method.name, g.reference(method.params), g.reference(method.result))
			}
		}
		out.WriteString("}\n")
	}
	for _, name := range slices.Sorted(maps.Keys(g.definitions)) {
		out.WriteString("\n" + g.definitions[name] + "\n")
	}
	return out.String()
}

type generator struct {
	definitions map[string]string
	owners      map[string]reflect.Type
}

// reference is how TypeScript refers to a Go type. A named type is defined on the way.
func (g generator) reference(t reflect.Type) string {
	_, isEnum := t.MethodByName("Values")
	switch {
	case t == reflect.TypeFor[None]():
		return "void"
	case t == reflect.TypeFor[json.RawMessage]() || t.Kind() == reflect.Interface:
		return "unknown"
	case isEnum && t.Kind() == reflect.String:
		return g.define(t, g.union)
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) || t == reflect.TypeFor[[]byte]():
		return "string"
	}
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64, reflect.Float64:
		return "number"
	case reflect.Pointer:
		return g.reference(t.Elem())
	case reflect.Slice:
		return g.reference(t.Elem()) + "[]"
	case reflect.Map:
		return "Record<string, " + g.reference(t.Elem()) + ">"
	case reflect.Struct:
		return g.define(t, g.object)
	default:
		panic(fmt.Sprintf("%v has no TypeScript form", t))
	}
}

func (g generator) define(t reflect.Type, definition func(reflect.Type) string) string {
	switch owner := g.owners[t.Name()]; owner {
	case nil:
		g.owners[t.Name()] = t
		g.definitions[t.Name()] = definition(t)
	case t:
	default:
		panic(fmt.Sprintf("%v and %v would share a name in TypeScript", owner, t))
	}
	return t.Name()
}

func (g generator) union(t reflect.Type) string {
	var members []string
	for _, value := range reflect.Zero(t).MethodByName("Values").Call(nil)[0].Seq2() {
		members = append(members, "'"+value.String()+"'")
	}
	return fmt.Sprintf("export type %s = %s;", t.Name(), strings.Join(members, " | "))
}

func (g generator) object(t reflect.Type) string {
	var fields strings.Builder
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		if strings.HasPrefix(options, "omit") {
			name += "?"
		}
		fmt.Fprintf(&fields, "  %s: %s;\n", name, g.reference(field.Type))
	}
	return fmt.Sprintf("export interface %s {\n%s}", t.Name(), fields.String())
}
