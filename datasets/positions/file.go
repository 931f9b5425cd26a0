package positions

import (
	"context"
	"fmt"
	"io"

	"alquerque/datasets"
	"alquerque/internal/atomicfile"
	"alquerque/internal/format"
)

// WriteFile is [Write] to a file, in the format that its extension names. If
// no row passes the filters, that is an error, and the file is not touched.
func WriteFile(ctx context.Context, path string, set datasets.Set, options WriteOptions) (summary Summary, err error) {
	if options.Format, err = FormatOf(path); err != nil {
		return Summary{}, err
	}
	err = atomicfile.WriteFrom(path, func(w io.Writer) (err error) {
		switch summary, err = Write(ctx, w, set, options); {
		case err != nil || summary.Rows > 0:
			return err
		case set.Len() == 0:
			return fmt.Errorf("%s holds no games", set[0].Dir)
		}
		return fmt.Errorf("no move of the %s passes the filters, so %s is not written", format.Plural(set.Len(), "game"), path)
	})
	return summary, err
}
