package js

import (
	"reflect"

	"github.com/dop251/goja"
)

// A kind is a class of object that has its own form in JSON.
type kind uint8

const (
	objectKind kind = iota
	arrayKind
	listKind // a Set or a typed array
	mapKind  // a Map, or the like of URLSearchParams
	iteratorKind
	bufferKind
	errorKind
	textKind // a RegExp
	boxedKind
	dateKind
	rawKind // made by JSON.rawJSON
	functionKind
	promiseKind
	serverKind
)

var promiseType = reflect.TypeFor[*goja.Promise]()

func kindOf(object *goja.Object) kind {
	switch object.ClassName() {
	case "Array":
		return arrayKind
	case "Error":
		return errorKind
	case "RegExp":
		return textKind
	case "Date":
		return dateKind
	case "String", "Number", "Boolean":
		return boxedKind
	case "RawJSON":
		return rawKind
	}
	switch exported := object.ExportType(); {
	case isFunction(object):
		return functionKind
	case exported == promiseType:
		return promiseKind
	case exported == reflect.TypeFor[*server]() || exported == reflect.TypeFor[serverList]():
		return serverKind
	case exported == reflect.TypeFor[[][2]any]():
		return mapKind
	case exported == reflect.TypeFor[goja.ArrayBuffer]():
		return bufferKind
	case exported == reflect.TypeFor[goja.Proxy]():
		if target := object.Export().(goja.Proxy).Target(); target != nil && kindOf(target) == arrayKind {
			return arrayKind
		}
	case exported != nil && exported.Kind() == reflect.Slice:
		return listKind
	case !isFunction(object.GetSymbol(goja.SymIterator)):
	case isFunction(object.Get("next")):
		return iteratorKind
	case isFunction(object.Get("get")) && isFunction(object.Get("entries")):
		return mapKind
	}
	return objectKind
}
