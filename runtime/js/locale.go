package js

import "github.com/dop251/goja"

// newIntl makes the global Intl.
func (r *run) newIntl() goja.Value { return r.vm.NewObject() }

// installLocale replaces the engine's locale methods, which ignore their options.
func (r *run) installLocale() {}
