import { PDFDocument, PDFHexString, PDFName } from '@cantoo/pdf-lib';

/** Two pages: one field of each kind, and then a field with a secret. */
export async function pdfForm({ isSigned = false } = {}) {
  const pdf = await PDFDocument.create();
  const [page, last] = [pdf.addPage([400, 400]), pdf.addPage([400, 400])];
  const form = pdf.getForm();
  const at = (y: number, width = 150, height = 18, x = 120) => ({ x, y, width, height });

  page.drawText('Name', { x: 20, y: 355, size: 11 });
  form.createTextField('name').addToPage(page, at(350));
  form.createCheckBox('agree').addToPage(page, at(320, 18));
  const pay = form.createRadioGroup('pay');
  pay.addOptionToPage('cash', page, at(290, 18));
  pay.addOptionToPage('card', page, at(260, 18));

  const size = form.createDropdown('size');
  size.addToPage(page, at(230));
  const choices = [
    ['s', 'Small'],
    ['l', 'Large'],
  ].map((pair) => pair.map((text) => PDFHexString.fromText(text)));
  size.acroField.dict.set(PDFName.of('Opt'), pdf.context.obj(choices));

  const about = form.createTextField('about');
  about.enableMultiline();
  about.addToPage(page, at(150, 150, 60));
  about.setFontSize(11);

  const secret = form.createTextField('secret');
  secret.setText('1234');
  secret.addToPage(last, at(350));

  if (isSigned) {
    const signature = { FT: 'Sig', T: PDFHexString.fromText('signed'), V: { ByteRange: [0, 1, 2, 3] } };
    form.acroForm.addField(pdf.context.register(pdf.context.obj(signature)));
  }
  return Buffer.from(await pdf.save());
}
