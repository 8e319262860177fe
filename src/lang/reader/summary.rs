//! Recognises a table's row of totals or averages, which must not be read as data.

use super::number::is_number;
use super::text::is_word;

/// The words that label a summary row, in many languages.
const LABELS: &str = "total totals subtotal sum average avg mean median maximum minimum count σ \
    stdev std dev deviation variance range overall altogether summe gesamt gesamtsumme insgesamt \
    gesamtergebnis zwischensumme durchschnitt mittelwert somme totaux moyenne suma promedio media \
    média soma totale somma totaal gemiddelde summa totalt yhteensä razem średnia celkem összesen \
    toplam jumlah итого всего сумма среднее σύνολο المجموع 合计 总计 小计 平均 合計 小計 합계 평균";
/// Words that may stand beside a label, as in `Grand total`.
const BESIDE: &str = "grand sub sous class score points of all standard général general";

#[derive(Default)]
pub struct Summary {
    pub count: f64,
    sum: f64,
    /// The least and the greatest value so far.
    range: Option<(f64, f64)>,
    /// Whether the last row's label was a number, and whether it was blank.
    kind: Option<(bool, bool)>,
}

impl Summary {
    /// Records a row that has `value` in the column `index`, and returns whether it looks like a
    /// summary of the rows above.
    pub fn sums_up(&mut self, cells: &[String], index: usize, value: f64, is_last: bool) -> bool {
        let (count, (least, most)) = (self.count, self.range.unwrap_or((value, value)));
        let (is_sum, mean) = ((value - self.sum).abs() < 1e-9 * self.sum.abs(), self.sum / count);
        // A mean may have been rounded to one decimal place, or to an integer.
        let is_sum_or_mean = is_sum || (value - mean).abs() <= 0.051 || value == mean.round();
        let label = cells.get(usize::from(index == 0)).map_or("", String::as_str);
        let kind = (is_number(label), !label.contains(char::is_alphanumeric));
        let is_new_kind = self.kind.replace(kind).is_some_and(|above| above != kind);
        (self.count, self.sum) = (count + 1.0, self.sum + value);
        self.range = Some((least.min(value), most.max(value)));
        let agrees_with_value = |word: String| match word.as_str() {
            "max" | "highest" => count > 1.0 && value == most,
            "min" | "lowest" => count > 1.0 && value == least,
            word => is_sum_or_mean && (is_in(LABELS, word) || ["all", "both"].contains(&word)),
        };
        let is_labelled = cells.iter().find(|cell| is_word(cell)).is_some_and(|it| is_label(it));
        let has_telling_word = cells.iter().flat_map(|cell| words(cell)).any(agrees_with_value);
        // The label is unlike those above it, as a blank is under names, or a word under numbers.
        let stands_apart = is_new_kind
            && (count > 1.0 && is_sum_or_mean || is_last && index > 0 && label.is_empty());
        // After only two rows, or rows of zeros, a value may equal the sum by chance.
        let is_final_sum = is_last && is_sum && count > 2.0 && value != most && is_word(label);
        is_labelled || has_telling_word || stands_apart || is_final_sum
    }
}

pub fn is_label(cell: &str) -> bool {
    let mut words = words(cell).filter(|word| !is_in(BESIDE, word)).peekable();
    words.peek().is_some() && words.all(|word| is_in(LABELS, &word))
}

fn words(cell: &str) -> impl Iterator<Item = String> {
    cell.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

fn is_in(list: &str, word: &str) -> bool {
    list.contains(word) && list.split(' ').any(|it| it == word)
}
