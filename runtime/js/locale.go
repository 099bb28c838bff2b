package js

import (
	"errors"
	"iter"
	"math"
	"regexp"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/dop251/goja"

	"codemode/runtime/js/intl"
)

// localeAPI binds package intl to a run.
type localeAPI struct {
	*run
	collators intl.CollatorCache
}

type (
	localeMethod  = func(goja.FunctionCall) goja.Value
	localeMethods map[string]localeMethod
	resolver      interface{ Resolved() []intl.Setting }
)

// newIntl makes the global Intl.
func (r *run) newIntl() goja.Value {
	l, module := localeAPI{r, intl.CollatorCache{}}, r.vm.NewObject()
	for name, build := range map[string]func(intl.Locale, intl.Options) (resolver, localeMethods){
		"NumberFormat": l.numberFormat, "DateTimeFormat": l.dateTimeFormat, "Collator": l.collator, "Segmenter": l.segmenter,
		"PluralRules": l.pluralRules, "ListFormat": l.listFormat, "RelativeTimeFormat": l.relativeTimeFormat,
	} {
		var class *goja.Object
		class = r.vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
			if call.NewTarget == nil {
				call.This = r.vm.CreateObject(class.Get("prototype").ToObject(r.vm))
			}
			formatter, methods := build(l.arguments(call.Argument(0), call.Argument(1)))
			methods["resolvedOptions"] = func(goja.FunctionCall) goja.Value { return l.record(formatter.Resolved()...) }
			for name, method := range methods {
				defineHidden(call.This, name, r.function(name, method))
			}
			return call.This
		}).ToObject(r.vm)
		defineHidden(module, name, class)
	}
	for _, name := range []string{"DisplayNames", "DurationFormat", "Locale", "getCanonicalLocales", "supportedValuesOf"} {
		defineHidden(module, name, r.vm.ToValue(func(goja.ConstructorCall) *goja.Object {
			panic(r.newError("RangeError", "Intl."+name+" is not supported; Intl has NumberFormat, DateTimeFormat, Collator, Segmenter, PluralRules, ListFormat and RelativeTimeFormat"))
		}))
	}
	return module
}

// arguments reads the locales and options that every function here takes. Of several locales, the first counts.
func (l localeAPI) arguments(locales, options goja.Value) (intl.Locale, intl.Options) {
	if list, ok := locales.(*goja.Object); ok {
		locales = list.Get("0")
	}
	tag := "default"
	if !isAbsent(locales) {
		tag = locales.String()
	}
	locale, err := intl.FindLocale(tag)
	l.raise(err)
	if isAbsent(options) {
		return locale, intl.NoOptions
	}
	object := options.ToObject(l.vm)
	return locale, func(name string) (string, bool) {
		if value := object.Get(name); !isAbsent(value) {
			return value.String(), true
		}
		return "", false
	}
}

func (l localeAPI) numberFormat(locale intl.Locale, options intl.Options) (resolver, localeMethods) {
	format, err := intl.NewNumberFormat(locale, options)
	l.raise(err)
	return format, l.formatting(func(value goja.Value) []intl.Part { return l.numberParts(format, value) })
}

var decimalText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d+(\.\d+)?$`) })

// numberParts formats a value, keeping every digit of a bigint or a decimal string.
func (l localeAPI) numberParts(format *intl.NumberFormat, value goja.Value) []intl.Part {
	var text string
	if goja.IsBigInt(value) || goja.IsString(value) && decimalText().MatchString(value.String()) {
		text = value.String()
	} else if number := value.ToFloat(); number == 0 && math.Signbit(number) {
		text = "-0"
	} else {
		text = l.vm.ToValue(number).String()
	}
	parts, err := format.Parts(text)
	l.raise(err)
	return parts
}

func (l localeAPI) dateTimeFormat(locale intl.Locale, options intl.Options) (resolver, localeMethods) {
	format, err := intl.NewDateFormat(locale, options, intl.DateUnlessTime)
	l.raise(err)
	methods := l.formatting(func(value goja.Value) []intl.Part {
		parts, err := format.Parts(l.instant(value))
		l.raise(err)
		return parts
	})
	methods["format"] = func(call goja.FunctionCall) goja.Value { return l.text(format.Format(l.instant(call.Argument(0)))) }
	return format, methods
}

func (l localeAPI) instant(value goja.Value) time.Time {
	if isAbsent(value) {
		return l.now()
	}
	const maxTime = 8.64e15
	milliseconds := value.ToFloat()
	if math.IsNaN(milliseconds) || math.Abs(milliseconds) > maxTime {
		panic(l.newError("RangeError", "Invalid time value"))
	}
	return time.UnixMilli(int64(milliseconds))
}

func (l localeAPI) collator(locale intl.Locale, options intl.Options) (resolver, localeMethods) {
	collator, err := l.collators.New(locale, options)
	l.raise(err)
	return collator, localeMethods{"compare": func(call goja.FunctionCall) goja.Value {
		return l.vm.ToValue(collator.Compare(call.Argument(0).String(), call.Argument(1).String()))
	}}
}

func (l localeAPI) pluralRules(locale intl.Locale, options intl.Options) (resolver, localeMethods) {
	rules, err := intl.NewPluralRules(locale, options)
	l.raise(err)
	return rules, localeMethods{"select": func(call goja.FunctionCall) goja.Value {
		return l.vm.ToValue(rules.Select(call.Argument(0).ToFloat()))
	}}
}

func (l localeAPI) listFormat(locale intl.Locale, options intl.Options) (resolver, localeMethods) {
	format, err := intl.NewListFormat(locale, options)
	l.raise(err)
	return format, l.formatting(func(list goja.Value) []intl.Part {
		var texts []string
		for item := range l.items(list) {
			if !goja.IsString(item) {
				panic(l.vm.NewTypeError("a list to format must hold only strings, not %s", l.display(item)))
			}
			texts = append(texts, item.String())
		}
		return format.Parts(texts)
	})
}

func (l localeAPI) relativeTimeFormat(locale intl.Locale, options intl.Options) (resolver, localeMethods) {
	format, err := intl.NewRelativeFormat(locale, options)
	l.raise(err)
	return format, localeMethods{"format": func(call goja.FunctionCall) goja.Value {
		return l.text(format.Format(call.Argument(0).ToFloat(), call.Argument(1).String()))
	}}
}

func (l localeAPI) segmenter(locale intl.Locale, options intl.Options) (resolver, localeMethods) {
	segmenter, err := intl.NewSegmenter(locale, options)
	l.raise(err)
	return segmenter, localeMethods{"segment": func(call goja.FunctionCall) goja.Value {
		input := l.vm.ToValue(call.Argument(0).String())
		texts, err := segmenter.Split(input.String())
		l.raise(err)
		records, index := make([]any, len(texts)), 0
		for i, text := range texts {
			record := l.record(intl.Setting{Name: "segment", Value: text}, intl.Setting{Name: "index", Value: index}, intl.Setting{Name: "input", Value: input})
			if segmenter.Granularity == "word" {
				check(record.Set("isWordLike", intl.IsWordLike(text)))
			}
			records[i], index = record, index+len(utf16.Encode([]rune(text)))
		}
		list, segments := l.vm.NewArray(records...), l.vm.NewObject()
		check(segments.SetSymbol(goja.SymIterator, func(goja.FunctionCall) goja.Value { return l.invoke(list.Get("values"), list) }))
		return segments
	}}
}

// formatting makes the methods format and formatToParts.
func (l localeAPI) formatting(parts func(goja.Value) []intl.Part) localeMethods {
	return localeMethods{
		"formatRange": func(goja.FunctionCall) goja.Value {
			panic(l.newError("RangeError", "formatRange is not supported; format each end on its own"))
		},
		"format": func(call goja.FunctionCall) goja.Value { return l.vm.ToValue(intl.Join(parts(call.Argument(0)))) },
		"formatToParts": func(call goja.FunctionCall) goja.Value {
			var records []any
			for _, part := range parts(call.Argument(0)) {
				records = append(records, l.record(intl.Setting{Name: "type", Value: part.Type}, intl.Setting{Name: "value", Value: part.Value}))
			}
			return l.vm.NewArray(records...)
		},
	}
}

func (l localeAPI) items(iterable goja.Value) iter.Seq[goja.Value] {
	return func(yield func(goja.Value) bool) { l.vm.ForOf(iterable, yield) }
}

func (l localeAPI) record(entries ...intl.Setting) *goja.Object {
	object := l.vm.NewObject()
	for _, entry := range entries {
		check(object.Set(entry.Name, entry.Value))
	}
	return object
}

func (l localeAPI) text(text string, err error) goja.Value {
	l.raise(err)
	return l.vm.ToValue(text)
}

// raise throws an error of package intl into the script.
func (l localeAPI) raise(err error) {
	if _, ok := errors.AsType[intl.TypeError](err); ok {
		panic(l.newError("TypeError", err.Error()))
	} else if err != nil {
		panic(l.newError("RangeError", err.Error()))
	}
}
