package js

import (
	"strings"

	"github.com/dop251/goja"

	"codemode/runtime/js/intl"
)

// installLocale replaces the engine's locale methods, which ignore their options, if the script can name one.
func (r *run) installLocale() {
	if !strings.Contains(r.req.Source, "ocale") {
		return
	}
	l := localeAPI{r, intl.CollatorCache{}}
	prototype := func(class string) *goja.Object { return r.vm.Get(class).ToObject(r.vm).Get("prototype").ToObject(r.vm) }
	replace := func(class, name string, method localeMethod) {
		defineHidden(prototype(class), name, r.function(name, method))
	}
	for _, class := range []string{"Number", "BigInt"} {
		valueOf := prototype(class).Get("valueOf")
		replace(class, "toLocaleString", func(call goja.FunctionCall) goja.Value {
			format, err := intl.NewNumberFormat(l.arguments(call.Argument(0), call.Argument(1)))
			l.raise(err)
			return r.vm.ToValue(intl.Join(l.numberParts(format, r.invoke(valueOf, call.This))))
		})
	}
	getTime := prototype("Date").Get("getTime")
	for name, fields := range map[string]intl.Fields{"toLocaleString": intl.DateAndTime, "toLocaleDateString": intl.DateOnly, "toLocaleTimeString": intl.TimeOnly} {
		replace("Date", name, func(call goja.FunctionCall) goja.Value {
			instant := r.invoke(getTime, call.This)
			if goja.IsNaN(instant) {
				return r.vm.ToValue("Invalid Date")
			}
			locale, options := l.arguments(call.Argument(0), call.Argument(1))
			format, err := intl.NewDateFormat(locale, options, fields)
			l.raise(err)
			return l.text(format.Format(l.instant(instant)))
		})
	}
	replace("Array", "toLocaleString", l.arrayToLocaleString)
	replace("String", "localeCompare", l.localeCompare())
	for name, plain := range map[string]string{"toLocaleUpperCase": "toUpperCase", "toLocaleLowerCase": "toLowerCase"} {
		convert := prototype("String").Get(plain)
		replace("String", name, func(call goja.FunctionCall) goja.Value {
			l.arguments(call.Argument(0), goja.Undefined()) // No supported locale has case rules of its own.
			return r.invoke(convert, call.This)
		})
	}
}

func (l localeAPI) arrayToLocaleString(call goja.FunctionCall) goja.Value {
	var texts []string
	for item := range l.items(call.This) {
		text := ""
		if !isAbsent(item) && !goja.IsNull(item) {
			text = l.invoke(item.ToObject(l.vm).Get("toLocaleString"), item, call.Arguments...).String()
		}
		texts = append(texts, text)
	}
	return l.vm.ToValue(strings.Join(texts, ","))
}

func (l localeAPI) localeCompare() localeMethod {
	var plain *intl.Collator
	return func(call goja.FunctionCall) goja.Value {
		collator, isPlain := plain, len(call.Arguments) < 2
		if collator == nil || !isPlain {
			var err error
			collator, err = l.collators.New(l.arguments(call.Argument(1), call.Argument(2)))
			l.raise(err)
		}
		if isPlain {
			plain = collator
		}
		return l.vm.ToValue(collator.Compare(call.This.String(), call.Argument(0).String()))
	}
}
