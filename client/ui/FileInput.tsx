type Props = {
  /** Its `click()` opens the browser's chooser. */
  ref: HTMLInputElement | ((input: HTMLInputElement) => void);
  label?: string;
  accept?: string;
  multiple?: boolean;
  onFiles(files: [File, ...File[]]): unknown;
};

export function FileInput(props: Props) {
  function take(input: HTMLInputElement) {
    const [first, ...others] = input.files ?? [];
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    if (first) props.onFiles([first, ...others]);
  }
  return (
    <input
      ref={props.ref}
      type="file"
      aria-label={props.label}
      accept={props.accept}
      multiple={props.multiple}
      hidden
      onChange={(event) => take(event.currentTarget)}
    />
  );
}
