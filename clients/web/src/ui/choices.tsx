import "./page.css";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

/** A value, its words, and whether it is ruled out. */
export type Choice<T> = readonly [value: T, words: ComponentChildren, disabled?: boolean];

interface Props<T> {
  label: string;
  choices: readonly Choice<T>[];
  value: T;
  onChange(value: NoInfer<T>): void;
}

/** Marks a field as wrong, and names the element that says why. */
export interface Validity {
  "aria-invalid"?: boolean;
  "aria-describedby"?: string;
}

/** One choice of a few, all in sight. */
export function Segments<T extends string | number>({ label, choices, value, onChange }: Props<T>) {
  const name = useId();
  return (
    <fieldset class="segments" aria-label={label}>
      {choices.map(([choice, words, disabled]) => (
        <label key={choice} class="button">
          <input
            type="radio"
            name={name}
            checked={choice === value}
            disabled={disabled}
            onChange={() => onChange(choice)}
          />
          {words}
        </label>
      ))}
    </fieldset>
  );
}

/** One choice of many, under a label. */
export function Select<T extends string | number>({
  label,
  choices,
  value,
  onChange,
  ...validity
}: Props<T> & Validity) {
  return (
    <label class="field">
      {label}
      <select
        {...validity}
        onChange={({ currentTarget }) => onChange(choices[currentTarget.selectedIndex]?.[0] ?? value)}
      >
        {choices.map(([choice, words]) => (
          <option key={choice} selected={choice === value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
}

interface CheckProps {
  value: boolean;
  onChange(value: boolean): void;
  children: ComponentChildren;
}

/** Yes or no. */
export function Check({ value, onChange, children }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {children}
    </label>
  );
}
